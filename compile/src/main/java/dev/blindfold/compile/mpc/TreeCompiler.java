package dev.blindfold.compile.mpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.client.internal.mpc.Encoding;
import dev.blindfold.client.internal.mpc.MpcPlan;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.linear.IntegerGraph;
import dev.blindfold.compile.records.Forest;
import dev.blindfold.core.Json;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.cost.GateCosts;
import dev.blindfold.core.layer.KnownAnswers;
import dev.blindfold.core.mpc.Gate;
import dev.blindfold.core.mpc.Operation;
import dev.blindfold.core.mpc.Program;
import dev.blindfold.core.table.Feature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns trees into the servers' program: one comparison for each different threshold, a count of
 * wrong turns for each leaf, a comparison of that with zero, and a sum of the leaves so chosen.
 */
final class TreeCompiler {
  /** feature ≤ threshold, or for a missing value {@code ifMissing}. */
  private record Comparison(int feature, float threshold, boolean ifMissing) {}

  private final SparseLayer differences = new SparseLayer();
  private final SparseLayer outcomes = new SparseLayer();
  private final Map<Comparison, Integer> comparisons = new HashMap<>();
  private final Map<Forest.Split, Integer> splits = new HashMap<>();

  private TreeCompiler() {}

  static ModelWriter compile(Forest forest, List<Feature> features) {
    Encoding encoding = new Encoding(features, true);
    ModelWriter model = new ModelWriter(Scheme.MPC);
    double perLeaf = integersPerUnit(forest);
    double perScore = perLeaf * (forest.averaged() ? forest.trees() : 1);
    Program program =
        new Program(encoding.size(), new TreeCompiler().steps(forest, perLeaf, perScore));
    List<Gate> gates = program.gates(1);
    IntStream.range(0, gates.size())
        .forEach(i -> model.layer(GateCosts.entry("gate" + (i + 1), gates.get(i))));
    KnownAnswers.LAYERS.forEach((name, layer) -> model.serverGraph(name, IntegerGraph.of(layer)));
    model.program(program);
    MpcPlan plan =
        new MpcPlan(
            1,
            0,
            Arrays.stream(forest.bases()).map(_ -> 1 / perScore).toArray(),
            switch (forest.squash()) {
              case NONE -> MpcPlan.Ending.NONE;
              case SOFTMAX -> MpcPlan.Ending.SOFTMAX;
              case LOGISTIC -> MpcPlan.Ending.SIGMOID;
            });
    model.clientFile(MpcPlan.FILE, Json.write(plan).getBytes(UTF_8));
    model.clientFile(Encoding.FILE, Json.write(encoding).getBytes(UTF_8));
    return model;
  }

  /**
   * As many as no sum can overflow with: a whole vote, or else a power of two, which tells nothing
   * of a leaf.
   */
  private static double integersPerUnit(Forest forest) {
    double[] sums = forest.largestSums();
    double largest =
        IntStream.range(0, sums.length)
            .mapToDouble(i ->
                sums[i] + Math.abs(forest.bases()[i]) * (forest.averaged() ? forest.trees() : 1))
            .reduce(0x1p-40, Math::max);
    double most = (Integer.MAX_VALUE - 1.0 - forest.trees()) / largest;
    return forest.averaged() && most >= Forest.VOTE && largest >= 1
        ? Forest.VOTE
        : Math.scalb(1.0, Math.getExponent(most));
  }

  private List<Operation> steps(Forest forest, double perLeaf, double perScore) {
    // A step has at least one value, even if no tree has a split.
    outcome(new Forest.Split(0, Forest.Test.LEQ, 0, false));
    int[] nodes =
        forest.nodes().stream()
            .mapToInt(node ->
                node instanceof Forest.Split split
                    ? splits.computeIfAbsent(split, this::outcome)
                    : Operation.Paths.LEAF)
            .toArray();
    return List.of(
        Program.INPUT_GATE,
        differences.of(1),
        new Operation.Negative(2, Integer.SIZE - 1),
        outcomes.of(3),
        new Operation.Paths(4, nodes),
        new Operation.Negative(
            5, Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, forest.depth()))),
        leaves(forest, perLeaf, perScore).of(6));
  }

  private int outcome(Forest.Split split) {
    int x = split.feature();
    float t = split.threshold();
    float below = Math.nextDown(t);
    boolean missing = split.missingIsTrue();
    return switch (split.test()) {
      case LEQ -> outcomes.plus(atMost(x, t, missing), 1).output(0);
      case LT -> outcomes.plus(atMost(x, below, missing), 1).output(0);
      case GT -> outcomes.plus(atMost(x, t, !missing), -1).output(1);
      case GTE -> outcomes.plus(atMost(x, below, !missing), -1).output(1);
      case EQ ->
          outcomes.plus(atMost(x, t, missing), 1).plus(atMost(x, below, false), -1).output(0);
      case NEQ -> outcomes.plus(atMost(x, t, false), -1).plus(atMost(x, below, false), 1).output(1);
    };
  }

  private int atMost(int feature, float threshold, boolean ifMissing) {
    return comparisons.computeIfAbsent(
        new Comparison(feature, threshold, ifMissing), this::difference);
  }

  /**
   * A sum of the feature's {@link Encoding#PARTS parts} that is negative just if the comparison
   * holds: its positive size less the threshold's, or the threshold's less its negative size, less
   * one.
   */
  private int difference(Comparison comparison) {
    int size = Float.floatToRawIntBits(Math.abs(comparison.threshold));
    boolean negative = comparison.threshold < 0;
    int sign = negative ? -1 : 1;
    int first = comparison.feature * Encoding.PARTS;
    for (int limb = 0; limb < Encoding.LIMBS; limb++) {
      differences.plus(
          first + (negative ? Encoding.LIMBS : 0) + limb, sign << (limb * Program.INPUT_BITS));
    }
    int bias = -sign * size - 1;
    return differences
        .plus(first + 2 * Encoding.LIMBS, (comparison.ifMissing ? -1 : 0) - bias)
        .output(bias);
  }

  private static SparseLayer leaves(Forest forest, double perLeaf, double perScore) {
    record Vote(int leaf, int weight) {}
    List<List<Vote>> votes =
        Stream.<List<Vote>>generate(ArrayList::new).limit(forest.bases().length).toList();
    int count = 0;
    for (Forest.Node node : forest.nodes()) {
      if (node instanceof Forest.Leaf leaf) {
        for (Forest.Weight weight : leaf.weights()) {
          votes
              .get(weight.score())
              .add(new Vote(count, (int) Math.round(weight.value() * perLeaf)));
        }
        count++;
      }
    }
    SparseLayer sums = new SparseLayer();
    for (int score = 0; score < votes.size(); score++) {
      votes.get(score).forEach(vote -> sums.plus(vote.leaf, vote.weight));
      sums.output((int) Math.round(forest.bases()[score] * perScore));
    }
    return sums;
  }
}

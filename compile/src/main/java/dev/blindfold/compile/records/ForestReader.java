package dev.blindfold.compile.records;

import ai.onnx.proto.OnnxMl.NodeProto;
import dev.blindfold.compile.onnx.Protos;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Reads a {@code TreeEnsembleClassifier} or a {@code TreeEnsembleRegressor}. */
final class ForestReader {
  private static final int MAX_NODES = 1 << 23;

  /** How far floats leave the shares of one vote from adding up. */
  private static final double ROUNDING = 1e-5;

  private final Attributes given;
  private final boolean classifies;
  private final int[] treeIds;
  private final Map<Id, Integer> places = new HashMap<>();
  private final List<Forest.Node> nodes = new ArrayList<>();
  private int trees;
  private int depth;

  private record Id(int tree, int node) {}

  private record Visit(int place, int depth) {}

  private ForestReader(NodeProto node) {
    given = new Attributes(node);
    classifies = node.getOpType().endsWith("Classifier");
    treeIds = given.ints("nodes_treeids");
  }

  static boolean reads(NodeProto node) {
    return Protos.operator(node).matches("ai\\.onnx\\.ml\\.TreeEnsemble(Classifier|Regressor)")
        && Set.of("SUM", "AVERAGE").contains(new Attributes(node).word("aggregate_function", "SUM"))
        && squash(node).isPresent();
  }

  static Optional<Forest.Squash> squash(NodeProto node) {
    String name = new Attributes(node).word("post_transform", "NONE");
    return Arrays.stream(Forest.Squash.values()).filter(one -> one.name().equals(name)).findAny();
  }

  static Forest read(NodeProto node) {
    return new ForestReader(node).read();
  }

  private Forest read() {
    String prefix = classifies ? "class" : "target";
    int[] scoreIds = given.ints(prefix + "_ids");
    int count =
        classifies
            ? given.values("classlabels").size()
            : Protos.intAttribute(given.node(), "n_targets", 1);
    // Of two classes, exporters give only the second one's score, under either's number.
    boolean single = classifies && count == 2 && Arrays.stream(scoreIds).distinct().count() == 1;
    int scores = single ? 1 : count;
    require(scores > 0 && scores <= MAX_NODES && treeIds.length > 0);
    walk(weights(prefix, single ? new int[scoreIds.length] : scoreIds, scores));

    double[] bases = given.numbers("base_values");
    require(bases.length == 0 || bases.length == scores || (single && bases.length == 2));
    require(Arrays.stream(bases).allMatch(Double::isFinite));
    Forest forest =
        new Forest(
            nodes,
            trees,
            depth,
            bases.length == 0
                ? new double[scores]
                : Arrays.copyOfRange(bases, bases.length - scores, bases.length),
            given.word("aggregate_function", "SUM").equals("AVERAGE"),
            squash(given.node()).orElseThrow());
    return classifies && isVote(forest) ? vote(forest) : forest;
  }

  private Map<Id, Map<Integer, Double>> weights(String prefix, int[] scoreIds, int scores) {
    int[] tree = given.ints(prefix + "_treeids");
    int[] node = given.ints(prefix + "_nodeids");
    double[] values = given.numbers(prefix + "_weights");
    require(
        values.length > 0
            && IntStream.of(tree.length, node.length, scoreIds.length)
                .allMatch(n -> n == values.length));
    Map<Id, Map<Integer, Double>> weights = new HashMap<>();
    for (int i = 0; i < values.length; i++) {
      require(scoreIds[i] >= 0 && scoreIds[i] < scores && Float.isFinite((float) values[i]));
      weights
          .computeIfAbsent(new Id(tree[i], node[i]), _ -> new TreeMap<>())
          .merge(scoreIds[i], values[i], Double::sum);
    }
    return weights;
  }

  /** A tree's first node is its root. A branch that two splits share is visited for each. */
  private void walk(Map<Id, Map<Integer, Double>> weights) {
    int[] ids = given.ints("nodes_nodeids");
    int[] features = given.ints("nodes_featureids");
    int[] ifTrue = given.ints("nodes_truenodeids");
    int[] ifFalse = given.ints("nodes_falsenodeids");
    int[] missing = Arrays.copyOf(given.ints("nodes_missing_value_tracks_true"), ids.length);
    double[] thresholds = given.numbers("nodes_values");
    List<String> modes = given.words("nodes_modes");
    require(
        IntStream.of(
                ids.length,
                features.length,
                ifTrue.length,
                ifFalse.length,
                thresholds.length,
                modes.size())
            .allMatch(length -> length == treeIds.length));
    Deque<Visit> waiting = new ArrayDeque<>();
    for (int at = 0; at < ids.length; at++) {
      require(places.put(new Id(treeIds[at], ids[at]), at) == null);
      if (at == 0 || treeIds[at] != treeIds[at - 1]) {
        waiting.add(new Visit(at, 0));
      }
    }
    trees = waiting.size();
    while (!waiting.isEmpty()) {
      Visit visit = waiting.pop();
      int at = visit.place;
      depth = Math.max(depth, visit.depth);
      require(depth < ids.length);
      if (nodes.size() == MAX_NODES) {
        throw given.refusal("has more than " + MAX_NODES + " nodes; limit the trees' depth");
      }
      if (modes.get(at).equals("LEAF")) {
        nodes.add(
            new Forest.Leaf(
                weights
                    .getOrDefault(new Id(treeIds[at], ids[at]), Map.of(0, 0.0))
                    .entrySet()
                    .stream()
                    .map(weight -> new Forest.Weight(weight.getKey(), weight.getValue()))
                    .toList()));
      } else {
        nodes.add(split(features[at], modes.get(at), thresholds[at], missing[at] != 0));
        waiting.push(child(visit, ifFalse[at]));
        waiting.push(child(visit, ifTrue[at]));
      }
    }
  }

  private Visit child(Visit parent, int id) {
    int place = places.getOrDefault(new Id(treeIds[parent.place], id), -1);
    require(place >= 0);
    return new Visit(place, parent.depth + 1);
  }

  /** A threshold that is no float is rounded the way that keeps every float on its side. */
  private Forest.Split split(int feature, String mode, double threshold, boolean missingIsTrue) {
    require(
        feature >= 0 && !Double.isNaN(threshold) && mode.matches("BRANCH_(LEQ|LT|GTE|GT|EQ|NEQ)"));
    Forest.Test test = Forest.Test.valueOf(mode.substring("BRANCH_".length()));
    float near = (float) threshold;
    return new Forest.Split(
        feature,
        test,
        switch (test) {
          case LEQ, GT -> near > threshold ? Math.nextDown(near) : near;
          case LT, GTE -> near < threshold ? Math.nextUp(near) : near;
          case EQ, NEQ -> near;
        },
        missingIsTrue);
  }

  /** Whether each tree shares out one equal vote, as a random forest's do. */
  private boolean isVote(Forest forest) {
    return forest.squash() == Forest.Squash.NONE
        && Arrays.stream(forest.bases()).allMatch(base -> base == 0)
        && forest
            .weights()
            .allMatch(weight -> weight.value() >= 0 && weight.value() * trees < 1 + ROUNDING);
  }

  /** Exporters divide each leaf by the number of trees, and so round votes that should tie. */
  private Forest vote(Forest forest) {
    boolean single = forest.bases().length == 1;
    return new Forest(
        nodes.stream()
            .map(node -> node instanceof Forest.Leaf leaf ? shares(leaf, single) : node)
            .toList(),
        trees,
        depth,
        new double[single ? 2 : forest.bases().length],
        true,
        Forest.Squash.NONE);
  }

  private Forest.Leaf shares(Forest.Leaf leaf, boolean single) {
    List<Forest.Weight> shares =
        leaf.weights().stream()
            .map(weight ->
                new Forest.Weight(
                    weight.score(),
                    Math.min(1, Math.rint(weight.value() * trees * Forest.VOTE) / Forest.VOTE)))
            .toList();
    double share = shares.getFirst().value();
    return new Forest.Leaf(
        single ? List.of(new Forest.Weight(0, 1 - share), new Forest.Weight(1, share)) : shares);
  }

  private void require(boolean sound) {
    if (!sound) {
      throw given.refusal("is malformed: its lists of nodes and leaves do not make trees");
    }
  }
}

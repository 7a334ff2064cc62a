package dev.blindfold.compile.records;

import ai.onnx.proto.OnnxMl.NodeProto;
import dev.blindfold.compile.onnx.Protos;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decision trees whose leaves add up to scores.
 *
 * @param nodes each tree from its root, the true branch first
 * @param bases one for each score
 * @param averaged whether the sum is divided by the number of trees, before the base is added
 */
public record Forest(
    List<Node> nodes, int trees, int depth, double[] bases, boolean averaged, Squash squash) {
  /**
   * A leaf's share of a vote is a whole number of these, which every number up to 16 divides. Equal
   * votes for two classes so stay equal, and the first class wins, as in scikit-learn.
   */
  public static final int VOTE = 4 * 720_720;

  /** What turns the scores into probabilities. */
  public enum Squash {
    NONE,
    SOFTMAX,
    LOGISTIC
  }

  /** How a feature must compare with the threshold for the true branch. */
  public enum Test {
    LEQ,
    LT,
    GTE,
    GT,
    EQ,
    NEQ
  }

  public sealed interface Node {}

  /** A missing value passes {@code NEQ}, and otherwise takes the true branch only if so marked. */
  public record Split(int feature, Test test, float threshold, boolean missingIsTrue)
      implements Node {}

  public record Leaf(List<Weight> weights) implements Node {}

  public record Weight(int score, double value) {}

  Stream<Split> splits() {
    return nodes.stream().filter(Split.class::isInstance).map(Split.class::cast);
  }

  Stream<Weight> weights() {
    return nodes.stream()
        .flatMap(node -> node instanceof Leaf leaf ? leaf.weights.stream() : Stream.empty());
  }

  /** For each score, the most that its leaves can add up to, in size. */
  public double[] largestSums() {
    double[] sums = new double[bases.length];
    double[] tree = new double[bases.length];
    int open = 1;
    for (Node node : nodes) {
      open += node instanceof Split ? 1 : -1;
      if (node instanceof Leaf leaf) {
        leaf.weights.forEach(
            weight -> tree[weight.score] = Math.max(tree[weight.score], Math.abs(weight.value)));
      }
      if (open == 0) {
        Arrays.setAll(sums, score -> sums[score] + tree[score]);
        Arrays.fill(tree, 0);
        open = 1;
      }
    }
    return sums;
  }

  /** As a {@code TreeEnsembleRegressor}, without the squash. */
  NodeProto onnx(String input, String output) {
    int[] tree = new int[nodes.size()];
    int[] id = new int[nodes.size()];
    int[] ifFalse = new int[nodes.size()];
    Deque<Integer> waiting = new ArrayDeque<>();
    for (int at = 1; at < nodes.size(); at++) {
      boolean afterSplit = nodes.get(at - 1) instanceof Split;
      boolean root = !afterSplit && waiting.isEmpty();
      tree[at] = tree[at - 1] + (root ? 1 : 0);
      id[at] = root ? 0 : id[at - 1] + 1;
      if (afterSplit) {
        waiting.push(at - 1);
      } else if (!root) {
        ifFalse[waiting.pop()] = id[at];
      }
    }
    int[] owners =
        IntStream.range(0, nodes.size())
            .flatMap(at ->
                nodes.get(at) instanceof Leaf leaf
                    ? leaf.weights.stream().mapToInt(_ -> at)
                    : IntStream.empty())
            .toArray();
    Map<String, Object> lists = new HashMap<>();
    lists.put("n_targets", bases.length);
    lists.put("aggregate_function", averaged ? "AVERAGE" : "SUM");
    lists.put("nodes_treeids", tree);
    lists.put("nodes_nodeids", id);
    lists.put(
        "nodes_truenodeids",
        IntStream.range(0, id.length).map(at -> ifFalse[at] == 0 ? 0 : id[at] + 1).toArray());
    lists.put("nodes_falsenodeids", ifFalse);
    lists.put("nodes_featureids", ofSplits(Split::feature, 0).mapToInt(i -> i).toArray());
    lists.put(
        "nodes_missing_value_tracks_true",
        ofSplits(Split::missingIsTrue, false).mapToInt(marked -> marked ? 1 : 0).toArray());
    lists.put("target_treeids", Arrays.stream(owners).map(at -> tree[at]).toArray());
    lists.put("target_nodeids", Arrays.stream(owners).map(at -> id[at]).toArray());
    lists.put("target_ids", weights().mapToInt(Weight::score).toArray());
    return Protos.node("TreeEnsembleRegressor", lists, output, input).toBuilder()
        .setDomain(Attributes.DOMAIN)
        .addAttribute(
            Attributes.strings("nodes_modes", ofSplits(split -> "BRANCH_" + split.test, "LEAF")))
        .addAttribute(
            Attributes.floats("nodes_values", ofSplits(Split::threshold, 0f).mapToDouble(t -> t)))
        .addAttribute(Attributes.floats("target_weights", weights().mapToDouble(Weight::value)))
        .addAttribute(Attributes.floats("base_values", Arrays.stream(bases)))
        .build();
  }

  private <T> Stream<T> ofSplits(Function<Split, T> part, T ofLeaf) {
    return nodes.stream().map(node -> node instanceof Split split ? part.apply(split) : ofLeaf);
  }
}

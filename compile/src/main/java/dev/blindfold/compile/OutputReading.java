package dev.blindfold.compile;

import ai.onnx.proto.OnnxMl.NodeProto;
import dev.blindfold.compile.onnx.OnnxFile;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.core.model.OutputKind;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out whether an imported network's output is class scores, labels or values, and refuses a
 * reading that it plainly cannot have.
 */
final class OutputReading {
  private static final Set<String> SQUASHES =
      Set.of(
          "Softmax",
          "Sigmoid",
          "HardSigmoid",
          "com.microsoft.QLinearSoftmax",
          "com.microsoft.QLinearSigmoid");

  /** Operators that exporters and ensembles put behind probabilities. */
  private static final Pattern AFTER_SQUASH =
      Pattern.compile(
          "(com\\.microsoft\\.)?(Q|Deq)uantizeLinear|Clip|Slice|Split|Round|Add|Sub|Mul|Div|Sum"
              + "|Mean|Max|Reduce(Mean|Max)|(Global)?(Average|Max)Pool");

  private static final Set<String> RANKS = Set.of("TopK", "ArgMax", "ArgMin");

  /** Whatever ranking comes before these, they give each class a place of its own again. */
  private static final Pattern BY_CLASS =
      Pattern.compile(
          "Conv.*|.*Gemm|.*MatMul.*|Einsum|OneHot|Scatter.*|Where|Equal|Greater.*|Less.*");

  private static final Set<String> NEVER_NEGATIVE =
      Set.of("Relu", "Exp", "Softplus", "Abs", "Sqrt");

  /** Last operators that no classifier has. */
  private static final Set<String> ENDS_FEATURES =
      Set.of("LayerNormalization", "RMSNormalization", "Tanh");

  private static final Set<String> ACTIVATIONS = Set.of("Relu", "HardSwish", "Gelu", "LeakyRelu");

  /** The widths of layers are multiples of this. */
  private static final int WIDTH_STEP = 64;

  private static final Pattern FEATURE_NAMES =
      Pattern.compile("(?i)(\\w+_)?(embed(s|dings?)|features|pooler_output)");

  /** Wide enough for sums in 16-bit floats. */
  private static final double ROUNDING = 2e-3;

  private final TracedGraph graph;
  private final String output;
  private final int count;
  private final boolean named;
  private final boolean chosen;
  private final OutputKind kind;

  /**
   * Reads the output for {@code task}, or if that is null for the task that the graph suggests.
   *
   * @param names how many classes the user, the metadata or the data name; a doubtful output of
   *     that many is taken for their scores
   */
  OutputReading(TracedGraph graph, @Nullable ModelTask task, int names) {
    this.graph = graph;
    this.output = graph.output();
    this.count = graph.isValue(output) ? Shapes.size(graph.shape(output)) : 0;
    this.named = names == Math.max(2, count);
    this.chosen = task != null;
    if (task != ModelTask.VALUES) {
      requireScores();
    } else if (!graph.isFloatValue(output) || count == 0) {
      throw refusal("is not a fixed number of floats", null);
    }
    this.kind =
        switch (task != null ? task : suggested()) {
          case CLASSES -> isSquashed(output) ? probabilities() : logits();
          case LABELS -> labels();
          case VALUES -> unscaled().isPresent() ? OutputKind.UNIT_VECTOR : OutputKind.VALUES;
        };
  }

  OutputKind kind() {
    return kind;
  }

  /** How many classes, labels or values there are. */
  int names() {
    return kind.task() == ModelTask.CLASSES ? Math.max(2, count) : count;
  }

  /** The part of the network that is compiled: the device scales an embedding to length 1. */
  TracedGraph compiled() {
    return kind == OutputKind.UNIT_VECTOR ? graph.upTo(unscaled().orElseThrow()) : graph;
  }

  /** What the user should know if the task was not given, and the file does not settle it. */
  Optional<String> doubt() {
    return Optional.ofNullable(
        chosen
            ? null
            : switch (kind) {
              case LOGITS ->
                  named
                      ? null
                      : "The network gives plain numbers, which are taken for the logits of"
                          + " classes. If they are quantities or an embedding, import it with"
                          + " --task values; if several can apply at once, with --task labels";
              case LABEL_PROBABILITIES ->
                  "The network ends in independent sigmoids, so several labels can apply at once."
                      + " For the likeliest alone, import it with --task classes";
              case VALUES, UNIT_VECTOR ->
                  "The network's output does not look like class scores, so it is given as values."
                      + " If it is, import it with --task classes";
              case PROBABILITIES, BINARY_LOGIT, BINARY_PROBABILITY, LABEL_LOGITS -> null;
            });
  }

  private void requireScores() {
    ranking(output, new HashSet<>())
        .ifPresent(node -> {
          throw refusal(
              "comes from " + node.getOpType() + ", so its places are not classes",
              node.getInput(0));
        });
    if (!graph.isFloatValue(output) || count == 0 || !isVector(output)) {
      throw refusal(
          "is not one float score for each class"
              + (graph.isValue(output) ? ", but " + graph.seen(output).getFirst() : "")
              + (graph.isFloatValue(output) ? "; --task values gives it as it is" : ""),
          null);
    }
  }

  private ModelTask suggested() {
    if (isSquashed(output)) {
      return count > 1 && !spellsSoftmax(output) && !endsInSoftmax()
          ? ModelTask.LABELS
          : ModelTask.CLASSES;
    }
    if (count == 1 && NEVER_NEGATIVE.contains(lastOperator())) {
      return ModelTask.VALUES;
    }
    if (named) {
      return ModelTask.CLASSES;
    }
    if (count == 1) {
      throw refusal(
          "is one plain number, and the file does not say what it means; import it with --task"
              + " values if it is a quantity, or with --task classes if it is the logit of two"
              + " classes",
          null);
    }
    return hasLengthOne()
            || isPooledFeatures()
            || ENDS_FEATURES.contains(lastOperator())
            || FEATURE_NAMES.matcher(output).matches()
        ? ModelTask.VALUES
        : ModelTask.CLASSES;
  }

  private OutputKind probabilities() {
    if (!everyProbe(output, scores -> scores.noneMatch(p -> p < -ROUNDING || p > 1 + ROUNDING))) {
      throw refusal(
          "is a probability rescaled beyond 0 to 1, which --task values would give as it is",
          squashed());
    }
    return count == 1 ? OutputKind.BINARY_PROBABILITY : OutputKind.PROBABILITIES;
  }

  private OutputKind logits() {
    if (count == 1 && NEVER_NEGATIVE.contains(lastOperator())) {
      throw refusal(
          "is one number from "
              + lastOperator()
              + ", so a quantity and no score; use --task values",
          null);
    }
    return count == 1 ? OutputKind.BINARY_LOGIT : OutputKind.LOGITS;
  }

  private OutputKind labels() {
    if (!isSquashed(output)) {
      return OutputKind.LABEL_LOGITS;
    }
    probabilities();
    return OutputKind.LABEL_PROBABILITIES;
  }

  private String lastOperator() {
    return operator(behind(output, Conventions::passesThrough));
  }

  /** The value that the last softmax or sigmoid gives. */
  private String squashed() {
    return behind(output, node -> !SQUASHES.contains(Protos.operator(node)));
  }

  private boolean endsInSoftmax() {
    return spellsSoftmax(behind(output, this::followsSquash));
  }

  private boolean followsSquash(NodeProto node) {
    return !spellsSoftmax(node.getOutput(0))
        && (Conventions.passesThrough(node)
            || AFTER_SQUASH.matcher(Protos.operator(node)).matches());
  }

  /**
   * A backbone without its head ends by pooling activations. So does SqueezeNet, but its 1,000
   * classes are no layer's width.
   */
  private boolean isPooledFeatures() {
    String pooled =
        behind(
            output,
            node ->
                Conventions.passesThrough(node) || node.getOpType().matches(".*Pool|ReduceMean"));
    return count % WIDTH_STEP == 0 && ACTIVATIONS.contains(operator(pooled));
  }

  private boolean hasLengthOne() {
    return everyProbe(output, scores -> Math.abs(scores.map(x -> x * x).sum() - 1) < ROUNDING);
  }

  /** The value that the output is a multiple of, if the network ends by scaling one to length 1. */
  private Optional<String> unscaled() {
    return graph
        .producer(
            behind(
                output, node -> Conventions.passesThrough(node) || node.getOpType().equals("Clip")))
        .filter(_ -> count > 1 && hasLengthOne())
        .stream()
        .flatMap(node -> node.getInputList().stream())
        .filter(value -> graph.producer(value).isPresent() && pointsAlongOutput(value))
        .findFirst();
  }

  private boolean pointsAlongOutput(String value) {
    if (!graph.isFloatValue(value) || Shapes.size(graph.shape(value)) != count) {
      return false;
    }
    return IntStream.range(0, graph.seen(value).size())
        .allMatch(probe -> {
          float[] unit = OutputKind.UNIT_VECTOR.read(graph.seen(value).get(probe).floats());
          float[] given = graph.seen(output).get(probe).floats();
          return IntStream.range(0, count).allMatch(i -> Math.abs(unit[i] - given[i]) < 1e-4);
        });
  }

  /** The node that sorts the scores, or picks among them, on their way to {@code value}. */
  private Optional<NodeProto> ranking(String value, Set<String> visited) {
    return graph
        .producer(value)
        .filter(node -> visited.add(value) && !BY_CLASS.matcher(node.getOpType()).matches())
        .flatMap(node -> {
          List<String> scores = node.getInputList().stream().filter(this::isVector).toList();
          boolean picks = count == 1 && node.getOpType().matches("ReduceM(ax|in)");
          return (picks || RANKS.contains(node.getOpType()))
                  && scores.stream().anyMatch(x -> Shapes.size(graph.shape(x)) > 1)
              ? Optional.of(node)
              : scores.stream().flatMap(x -> ranking(x, visited).stream()).findFirst();
        });
  }

  /** Whether all that reaches {@code value} has just been through a softmax or a sigmoid. */
  private boolean isSquashed(String value) {
    NodeProto node = graph.producer(value).orElse(null);
    if (node == null) {
      return false;
    }
    String operator = Protos.operator(node);
    if (SQUASHES.contains(operator) || spellsSoftmax(value) || spellsSigmoid(node)) {
      return true;
    }
    return (Conventions.passesThrough(node) || AFTER_SQUASH.matcher(operator).matches())
        && node.getInputList().stream().filter(graph::isValue).allMatch(this::isSquashed);
  }

  private boolean spellsSoftmax(String value) {
    return graph.isFloatValue(value)
        && Shapes.size(graph.shape(value)) > 1
        && everyProbe(value, scores -> scores.allMatch(score -> score >= 0))
        && everyProbe(value, scores -> Math.abs(scores.sum() - 1) < ROUNDING);
  }

  /** 1 / (1 + exp(-x)), or exp(x) / (1 + exp(x)). */
  private boolean spellsSigmoid(NodeProto node) {
    return Set.of("Div", "Reciprocal").contains(Protos.operator(node))
        && graph
            .producer(node.getInputList().getLast())
            .filter(sum -> Protos.operator(sum).equals("Add"))
            .filter(sum -> sum.getInputList().stream().map(this::operator).anyMatch("Exp"::equals))
            .isPresent();
  }

  /** The value that is reached by going back through every node that is {@code skipped}. */
  private String behind(String value, Predicate<NodeProto> skipped) {
    return graph
        .producer(value)
        .filter(skipped)
        .flatMap(node -> node.getInputList().stream().filter(graph::isValue).findFirst())
        .map(earlier -> behind(earlier, skipped))
        .orElse(value);
  }

  private String operator(String value) {
    return graph.producer(value).map(Protos::operator).orElse("");
  }

  private boolean isVector(String value) {
    return graph.isValue(value)
        && Arrays.stream(graph.shape(value)).filter(size -> size > 1).count() <= 1;
  }

  private boolean everyProbe(String value, Predicate<DoubleStream> test) {
    return graph.seen(value).stream()
        .map(probe -> Conventions.doubles(probe.floats()))
        .allMatch(test);
  }

  private BadInputException refusal(String fault, @Nullable String scores) {
    return OnnxFile.refusal(
        "its output "
            + output
            + " "
            + fault
            + (scores == null || scores.equals(graph.input())
                ? ""
                : "; take the scores with --output " + scores));
  }
}

package dev.blindfold.cli.measure;

import dev.blindfold.client.Classifier;
import dev.blindfold.core.BadInputException;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.Example;
import dev.blindfold.data.Targets;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Chooses how to score a model on some data, and refuses data that cannot score it. */
public final class Scorers {
  private Scorers() {}

  /** For a model of classes; the examples' labels are positions in its own. */
  static Scores.Scorer ofClasses(List<String> classes) {
    return (examples, answers) -> ClassScores.of(classes, examples, answers);
  }

  /** For any other task than classes, the examples' labels are positions in the data's classes. */
  public static Scores.Scorer of(Classifier model, Dataset data) {
    return switch (model.task()) {
      case CLASSES -> ofClasses(model.classes());
      case LABELS -> {
        List<BitSet> sets = Targets.labels(data, model.classes());
        yield (examples, answers) -> MultiLabelScores.of(truth(examples, sets), answers);
      }
      case VALUES -> values(model.classes().size(), data);
    };
  }

  private static Scores.Scorer values(int count, Dataset data) {
    Optional<List<double[]>> targets = Targets.numbers(data, count);
    if (targets.isPresent()) {
      return (examples, answers) -> RegressionScores.of(truth(examples, targets.get()), answers);
    }
    if (count == 1) {
      throw new BadInputException(
          "the model gives a number, so every label in "
              + data.name()
              + " must be a plain number too");
    }
    return EmbeddingScores::of;
  }

  private static <T> List<T> truth(List<Example> examples, List<T> byClass) {
    return examples.stream().map(example -> byClass.get(example.label())).toList();
  }
}

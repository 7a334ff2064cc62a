package dev.blindfold.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.core.image.Image;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionTest {
  private static final List<String> CLASSES = List.of("cat", "dog");

  /** A quarter are dogs. */
  private static List<Example> examples(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(i -> {
          byte[] pixels = ByteBuffer.allocate(4).putInt(i).array();
          return new Example(
              i % 4 == 0 ? 1 : 0, Example.fingerprint(pixels), () -> new Image(1, 1, 4, pixels));
        })
        .toList();
  }

  private static Dataset data(List<String> classes, List<Example> train) {
    return new Dataset("pets", classes, train, List.of(), List.of());
  }

  private static List<Long> prints(List<Example> examples) {
    return examples.stream().map(Example::fingerprint).toList();
  }

  @Test
  void partsAreStratifiedAndShareNoImageEvenWithCopies() {
    Partition parts =
        Partition.forTraining(
            data(
                CLASSES,
                Stream.generate(() -> examples(0, 200)).limit(2).flatMap(List::stream).toList()),
            Integer.MAX_VALUE);
    assertThat(parts.test()).hasSize(80).filteredOn(example -> example.label() == 1).hasSize(20);
    assertThat(prints(parts.train()))
        .hasSize(288)
        .doesNotContainAnyElementsOf(prints(parts.test()))
        .doesNotContainAnyElementsOf(prints(parts.validation()));
  }

  @Test
  void anExampleWithVeryManyCopiesIsTrainedOn() {
    List<Example> different = examples(0, 100);
    Example common =
        Partition.forTraining(data(CLASSES, different), Integer.MAX_VALUE).test().getFirst();
    List<Example> all =
        Stream.concat(different.stream(), Collections.nCopies(60, common).stream()).toList();
    assertThat(prints(Partition.forTraining(data(CLASSES, all), Integer.MAX_VALUE).train()))
        .contains(common.fingerprint());
  }

  @Test
  void scoringFindsTheHeldOutPartAgainAfterFilesAreAdded() {
    Partition trained = Partition.forTraining(data(CLASSES, examples(0, 100)), Integer.MAX_VALUE);
    assertThat(
            prints(
                Partition.forScoring(data(CLASSES, examples(0, 130)), CLASSES, trained.heldOut())
                    .test()))
        .isEqualTo(prints(trained.test()));
    assertThat(
            Partition.forScoring(data(CLASSES, examples(500, 530)), CLASSES, trained.heldOut())
                .test())
        .hasSize(30);
  }

  private static Coverage coverage(
      Dataset data, List<String> classes, List<String> heldOut, int limit) {
    Partition parts = Partition.forScoring(data, classes, heldOut);
    Coverage coverage =
        Coverage.of(data, parts, Partition.sample(parts.test(), limit), Learnt.UNKNOWN);
    assertThat(coverage.leftOut().values().stream().reduce(coverage.count(), Integer::sum))
        .isEqualTo(coverage.total());
    return coverage;
  }

  @ParameterizedTest
  @CsvSource({"20,1,10", "20,2,3", "10,1,1", "1000,1,1", "1000,30,500"})
  void aTestSetThatSharesExamplesIsScoredWhole(int trained, int shared, int own) {
    Partition model = Partition.forTraining(data(CLASSES, examples(0, trained)), Integer.MAX_VALUE);
    List<Example> test =
        Stream.concat(model.test().stream().limit(shared), examples(5000, 5000 + own).stream())
            .toList();
    Coverage coverage = coverage(data(CLASSES, test), CLASSES, model.heldOut(), Integer.MAX_VALUE);
    assertThat(coverage.count()).isEqualTo(shared + own);
    assertThat(coverage.overlap()).isEqualTo(shared);
    assertThat(coverage.lines())
        .contains("Overlap with the training data: " + shared + " of those scored")
        .anyMatch(line -> line.contains("may be larger"));
  }

  @ParameterizedTest
  @CsvSource({"0,1000", "0,200", "800,1100", "0,9000"})
  void trainingDataIsNeverScoredOnWhatWasLearntEvenIfGrownOrCutDown(int from, int to) {
    Partition model = Partition.forTraining(data(CLASSES, examples(0, 1000)), Integer.MAX_VALUE);
    Dataset data = data(CLASSES, examples(from, to));
    assertThat(prints(Partition.forScoring(data, CLASSES, model.heldOut()).test()))
        .isNotEmpty()
        .isSubsetOf(prints(model.test()));
    Coverage coverage = coverage(data, CLASSES, model.heldOut(), 5);
    assertThat(coverage.basis()).isEqualTo(Coverage.Basis.HELD_OUT);
    assertThat(coverage.leftOut())
        .containsOnlyKeys(Coverage.Reason.NOT_HELD_OUT, Coverage.Reason.NOT_SAMPLED);
  }

  @Test
  void copiesAcrossPartsAndClassesWithNothingToLearnFromAreReported() {
    Dataset data =
        new Dataset(
            "pets",
            List.of("cat", "dog", "fox"),
            examples(0, 8),
            examples(20, 21),
            examples(6, 10));
    assertThat(coverage(data, data.classes(), List.of(), 100).lines())
        .containsExactly(
            "Scored 4 of the 13 examples in pets, from its test part",
            "Left out: 8 in the training part; 1 in the validation part",
            "Overlap with the training data: 2 of those scored");
    assertThat(String.join("\n", data.describe()))
        .contains(
            "Training part, 8 in all: cat (6), dog (2)",
            "Validation part, 1",
            "Test part, 4",
            "no training examples: fox",
            "2 of the test part's");
  }

  @Test
  void numberedFoldersMatchByValueAndTheOtherOrderIsPointedOut() {
    List<String> outputs = DataFiles.numbers(12);
    Dataset asText = data(outputs.stream().sorted().toList(), examples(0, 1));
    ClassMatch match = ClassMatch.of(asText, outputs);
    assertThat(match.outputs()).startsWith(0, 1, 10, 11, 2);
    assertThat(match.notices())
        .singleElement()
        .asString()
        .contains("Class 10", "output 2", "--classes");
    assertThat(ClassMatch.of(asText, asText.classes()).outputs()).startsWith(0, 1, 2, 3);
    assertThat(ClassMatch.of(asText, asText.classes()).notices()).isEmpty();
    assertThat(ClassMatch.of(data(List.of("00", "07"), List.of()), outputs).outputs())
        .containsExactly(0, 7);
    assertThat(ClassMatch.of(data(List.of("0", "1"), List.of()), CLASSES).notices())
        .singleElement()
        .asString()
        .contains("1 is the model's dog");
    assertThatThrownBy(
            () -> ClassMatch.of(data(List.of("1", "2"), List.of()), DataFiles.numbers(2)))
        .hasMessageContaining("--classes");
  }

  @Test
  void aStoredModelWithOneNameTwiceIsNotScoredOnIt() {
    assertThatThrownBy(() -> ClassMatch.of(data(CLASSES, List.of()), List.of("cat", "dog", "cat")))
        .hasMessageContaining("two classes that cat");
  }

  @Test
  void classesMatchByNameThenByNumber() {
    List<Example> dog = examples(0, 1);
    assertThat(
            Partition.forScoring(data(List.of("dog", "cat"), dog), CLASSES, List.of())
                .test()
                .get(0)
                .label())
        .isZero();
    assertThat(
            Partition.forScoring(data(List.of("0", "1"), dog), CLASSES, List.of())
                .test()
                .get(0)
                .label())
        .isOne();
    assertThatThrownBy(
            () -> Partition.forScoring(data(List.of("cat", "fox"), dog), CLASSES, List.of()))
        .hasMessageContaining("fox");
  }

  @Test
  void aLimitKeepsTheClassesInProportion() {
    assertThat(Partition.sample(examples(0, 400), 40))
        .hasSize(40)
        .filteredOn(example -> example.label() == 1)
        .hasSize(10);
  }

  @Test
  void tooFewImagesAreRefused() {
    assertThatThrownBy(() -> Partition.forTraining(data(CLASSES, examples(0, 2)), 10))
        .hasMessageContaining("too small");
  }
}

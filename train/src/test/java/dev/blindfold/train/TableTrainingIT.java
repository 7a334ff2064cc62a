package dev.blindfold.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.client.Classifier;
import dev.blindfold.core.Json;
import dev.blindfold.core.Progress;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.Row;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.Example;
import dev.blindfold.data.TableLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableTrainingIT {
  @TempDir Path folder;

  private static Row row(double value) {
    return new Row(Map.of("x", value));
  }

  private static Preprocessing fitted(int count, IntToDoubleFunction values) {
    List<Example> rows =
        IntStream.range(0, count)
            .mapToObj(i -> new Example(0, i, () -> row(values.applyAsDouble(i))))
            .toList();
    return Preprocessing.of(
        ColumnScales.fit(new TableLayout(Map.of("x", 0), Map.of(), "y", 1, 2, ""), rows, false));
  }

  private static String stored(int count, IntToDoubleFunction values) {
    return Json.write(fitted(count, values));
  }

  @ParameterizedTest
  @CsvSource({"0,1", "0,1e-30", "0,1e30", "1e9,0.01", "-40,5"})
  void anyUnitGivesTheSameSpreadAndKeepsTheTails(double origin, double unit) {
    Preprocessing input = fitted(101, i -> i == 100 ? 1e300 : origin + unit * i);
    DoubleUnaryOperator scaled = steps -> input.apply(row(origin + unit * steps))[0];
    assertThat(scaled.applyAsDouble(50)).isCloseTo(0, within(0.3));
    assertThat(scaled.applyAsDouble(75) - scaled.applyAsDouble(25)).isBetween(1.0, 1.7);
    assertThat(scaled.applyAsDouble(1e4) - scaled.applyAsDouble(1e3)).isBetween(3.0, 3.6);
    assertThat(
            new double[] {
              input.apply(row(-Double.MAX_VALUE))[0], input.apply(row(Double.MAX_VALUE))[0]
            })
        .containsExactly(input.range())
        .containsExactly(-32, 32);
  }

  @Test
  void valuesOverManyOrdersOfMagnitudeStayApart() {
    Preprocessing input = fitted(100, i -> Math.pow(10, i / 10.0));
    for (double value = 10; value < 1e10; value *= 10) {
      assertThat(input.apply(row(10 * value))[0] - input.apply(row(value))[0])
          .isBetween(0.15f, 0.5f);
    }
  }

  @Test
  void whatIsStoredDoesNotShowAnyonesValue() {
    assertThat(stored(50, _ -> 73)).isEqualTo(stored(50, _ -> 9e6));
    assertThat(stored(50, i -> i == 7 ? 9731 : 0)).isEqualTo(stored(50, i -> i == 7 ? 12 : 0));
    assertThat(stored(50, i -> i == 7 ? 9731 : i)).isEqualTo(stored(50, i -> i == 7 ? 1e8 : i));
    assertThat(stored(2, i -> 41 + i)).isEqualTo(stored(2, i -> 7e5 * i));
    assertThat(stored(5, i -> 10 * i + (i == 2 ? 0.3 : 0)))
        .isEqualTo(stored(5, i -> 10 * i + (i == 2 ? 0.4 : 0)));
  }

  @Test
  void onlyWordsThatSeveralDifferentRowsShareAreStored() {
    // Rows 0 to 9 are copies of one, and rows 10 to 13 are four of 300.
    List<Example> rows =
        IntStream.range(0, 300)
            .mapToObj(i ->
                new Example(
                    0,
                    Math.max(9, i),
                    () ->
                        Row.of(
                            Map.of(
                                "job",
                                i < 10 ? "pope" : i < 14 ? "spy" : i < 19 ? "baker" : "nurse"))))
            .toList();
    TableLayout table =
        new TableLayout(Map.of("job", 0), Map.of("job", Column.Words.Others.WORDS), "y", 1, 2, "");
    assertThat(ColumnScales.fit(table, rows, false).inputNames())
        .containsExactly("job: baker", "job: nurse");
  }

  @Test
  void aRareClassCountsAsMuchAsACommonOneUnlessThatIsTurnedOff() throws IOException {
    // A marked row is ill one time in four, and no other row is.
    Stream<String> rows =
        IntStream.range(0, 600)
            .mapToObj(i ->
                (i % 5 == 0) + "," + (i * 37 % 601) / 1000.0 + (i % 20 == 0 ? ",ill" : ",well"));
    Dataset data =
        Dataset.read(
            Files.write(
                folder.resolve("t.csv"),
                Stream.concat(Stream.of("marked,noise,label"), rows).toList()));
    for (boolean balance : List.of(true, false)) {
      Path model = folder.resolve("m" + balance);
      Training.run(
          data,
          TrainingRequest.of(
              Scheme.PAD,
              Map.of(
                  "epochs", "8", "width", "4", "learning_rate", "0.02", "balance", "" + balance)),
          model,
          Progress.SILENT);
      try (Classifier classifier = Classifier.builder(model).open()) {
        assertThat(classifier.classify(new float[] {1, 0.3f}).label())
            .isEqualTo(balance ? "ill" : "well");
        assertThat(classifier.classify(new float[] {0, 0.3f}).label()).isEqualTo("well");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"PAD", "HDC"})
  void aRareExtremeIsToldFromAUsualHighValue(Scheme scheme) throws IOException {
    Random random = new Random(5);
    Stream<String> rows =
        IntStream.range(0, 500)
            .mapToObj(i ->
                random.nextGaussian()
                    + ","
                    + (i % 100 == 0
                        ? random.nextDouble(300, 900) + ",fault"
                        : random.nextDouble(10) + ",fine"));
    Path table =
        Files.write(
            folder.resolve("t.csv"), Stream.concat(Stream.of("noise,amps,state"), rows).toList());
    Map<String, String> small =
        scheme == Scheme.HDC ? Map.of("dimensions", "1000", "models", "1") : Map.of();
    Training.run(
        Dataset.read(table),
        TrainingRequest.of(scheme, small),
        folder.resolve("m"),
        Progress.SILENT);

    try (Classifier classifier = Classifier.builder(folder.resolve("m")).open()) {
      assertThat(
              DoubleStream.of(0, 5, 9.99, 300, 900, 1e6)
                  .mapToObj(amps ->
                      classifier.classify(new Row(Map.of("noise", 0.0, "amps", amps))).label()))
          .containsExactly("fine", "fine", "fine", "fault", "fault", "fault");
    }
  }
}

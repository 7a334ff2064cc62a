package dev.blindfold.cli.reproduce;

import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.cli.reproduce.Measurement.Audited;
import dev.blindfold.cli.reproduce.Measurement.Trained;
import dev.blindfold.cli.reproduce.ResultTable.Unit;
import dev.blindfold.core.Scheme;
import dev.blindfold.train.scheme.Preset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The figures of the PP-HDC paper. */
record HdcTables(Lab lab) {
  static final List<String> DATA = List.of("mnist", "breastmnist", "pneumoniamnist");
  private static final String NO_HASH = "window=0";
  static final String PRIVE_HD = "window=0 zeros=0 masked=0.5";
  static final String HASH = "window=1";

  private static final List<String> VARIANTS =
      List.of(NO_HASH, PRIVE_HD, HASH, "window=2", "window=3");

  /** The MedMNIST sets have so few test images that the seed moves an accuracy by points. */
  private static final int SMALL_DATA_SEED_COUNT = 5;

  private static final String DECODER = "The paper's decoder";

  private static Trial createPaperTrial(String data, String settings) {
    return new Trial(data, Scheme.HDC, Preset.PAPER, "models=1 " + settings);
  }

  private static Trial createDefaultTrial(String data) {
    return new Trial(data, Scheme.HDC, Preset.FAST, "");
  }

  /** Returns the mean accuracy under {@code settings} less that with no hash. */
  Optional<Double> measureChange(String data, String settings) {
    return measureMeanAccuracy(createPaperTrial(data, NO_HASH))
        .flatMap(baseline ->
            measureMeanAccuracy(createPaperTrial(data, settings))
                .map(accuracy -> accuracy - baseline));
  }

  /** Returns a score of the paper's decoder. */
  Optional<Double> decode(String data, String settings, String score) {
    return lab.audited(createPaperTrial(data, settings), List.of("paper's"))
        .flatMap(audit -> audit.getScore(DECODER, score));
  }

  /** Returns the share of queries whose key the server names from its class vectors. */
  Optional<Double> recoverKeys(String data) {
    return readKeyScore(data, "Largest cosine with the server's class vectors");
  }

  /** Returns the share of queries whose label the server reads from its own cosines. */
  private Optional<Double> readLabels(String data) {
    return readKeyScore(data, "Largest cosine");
  }

  private Optional<Double> readKeyScore(String data, String attack) {
    return auditKeys(data).flatMap(audit -> audit.getScore(attack, Finding.ACCURACY));
  }

  private Optional<Audited> auditKeys(String data) {
    return lab.audited(createDefaultTrial(data), List.of("cosine"));
  }

  private Optional<Double> measureMeanAccuracy(Trial trial) {
    return summariseSeeds(trial, Trained::accuracy).map(DoubleSummaryStatistics::getAverage);
  }

  private Optional<String> formatRange(Trial trial) {
    return summariseSeeds(trial, Trained::accuracy)
        .map(accuracy ->
            accuracy.getCount() == 1
                ? "one seed"
                : String.format(
                    Locale.ROOT,
                    "%.1f%% to %.1f%%, %d seeds",
                    100 * accuracy.getMin(),
                    100 * accuracy.getMax(),
                    accuracy.getCount()));
  }

  private Optional<DoubleSummaryStatistics> summariseSeeds(
      Trial trial, Function<Trained, @Nullable Double> score) {
    int seedCount = trial.data().equals("mnist") ? 1 : SMALL_DATA_SEED_COUNT;
    return Optional.of(
            IntStream.range(0, seedCount)
                .boxed()
                .flatMap(seed -> lab.trained(trial.seeded(seed), trial).stream())
                .map(score)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .summaryStatistics())
        .filter(summary -> summary.getCount() > 0);
  }

  ResultTable hashing(String name) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    SequencedMap<String, double[]> accuracies = new LinkedHashMap<>();
    for (String data : DATA) {
      double[] percentages = new double[VARIANTS.size()];
      for (int i = 0; i < percentages.length; i++) {
        String settings = VARIANTS.get(i);
        Trial trial = createPaperTrial(data, settings);
        Optional<Double> accuracy = measureMeanAccuracy(trial);
        percentages[i] = 100 * accuracy.orElse(Double.NaN);
        rows.add(
            ResultTable.row(
                data,
                settings,
                accuracy,
                formatRange(trial),
                measureChange(data, settings),
                decode(data, settings, Finding.PSNR),
                decode(data, settings, Finding.MSE)));
      }
      accuracies.put(data, percentages);
    }
    return new ResultTable(
        name,
        "The hash against the paper's decoder, as also in figures 4 and 5",
        "These models have the `paper` preset and one key. `window=0` has no hash, and the row with"
            + " masked dimensions is Prive-HD. The decoder attacks the first seed.",
        List.of(
            Unit.KEY.of("Data"),
            Unit.KEY.of("Settings"),
            Unit.SHARE.of("Accuracy"),
            Unit.TEXT.of("Its range"),
            Unit.POINTS.of("Points against no hash"),
            Unit.DECIBELS.of("Decoder's PSNR"),
            Unit.NUMBER.of("Decoder's MSE")),
        rows,
        new Plot(Plot.Style.BARS, "Settings", "Accuracy (%)", VARIANTS, accuracies));
  }

  ResultTable breastMnist(String name) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (String training : List.of("", " centre=true", " learn=true epochs=40")) {
      for (String settings : List.of(NO_HASH, PRIVE_HD, HASH)) {
        Trial trial = createPaperTrial("breastmnist", settings + training);
        rows.add(
            ResultTable.row(
                settings + training,
                measureMeanAccuracy(trial),
                formatRange(trial),
                summariseSeeds(trial, Trained::balancedAccuracy)
                    .map(DoubleSummaryStatistics::getAverage)));
      }
    }
    return new ResultTable(
        name,
        "Why the paper's preset scores near BreastMNIST's majority class",
        "Always naming the majority class has an accuracy of 73.08% and a balanced accuracy of 50%."
            + " Summing each class's hypervectors once, as the paper does, is a nearest-centroid"
            + " classifier. `centre=true` changes the encoding, and `learn=true` fits the class"
            + " vectors to the same encoding by gradient descent.",
        List.of(
            Unit.KEY.of("Settings"),
            Unit.SHARE.of("Accuracy"),
            Unit.TEXT.of("Its range"),
            Unit.SHARE.of("Balanced accuracy")),
        rows);
  }

  ResultTable keys(String name) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (String data : DATA) {
      Trial trial = createDefaultTrial(data);
      rows.add(
          ResultTable.row(
              data,
              measureMeanAccuracy(trial),
              formatRange(trial),
              findKeyMatrix(data).map(HdcTables::averageOffDiagonal),
              recoverKeys(data),
              readKeyScore(data, "Largest cosines with the attacker's own inputs"),
              readLabels(data)));
    }
    return new ResultTable(
        name,
        "Seven keys, as also in figure 8",
        "These models have the `fast` preset, and the attacks are on the first seed. The plot has"
            + " each MNIST model's accuracy under each key.",
        List.of(
            Unit.KEY.of("Data"),
            Unit.SHARE.of("Accuracy"),
            Unit.TEXT.of("Its range"),
            Unit.SHARE.of("Under the wrong key"),
            Unit.SHARE.of("Keys named from class vectors"),
            Unit.SHARE.of("Keys named from the attacker's inputs"),
            Unit.SHARE.of("Labels read")),
        rows,
        findKeyMatrix("mnist").map(HdcTables::createHeatMap).orElse(null));
  }

  /** The audit's first table has each model's accuracy under each key. */
  private Optional<AuditResult.Table> findKeyMatrix(String data) {
    return auditKeys(data).flatMap(audit -> audit.tables().stream().findFirst());
  }

  private static double averageOffDiagonal(AuditResult.Table matrix) {
    List<double[]> rows = List.copyOf(matrix.rows().values());
    int size = rows.size();
    return IntStream.range(0, size * size)
        .filter(index -> index / size != index % size)
        .mapToDouble(index -> rows.get(index / size)[index % size])
        .average()
        .orElseThrow();
  }

  private static Plot createHeatMap(AuditResult.Table matrix) {
    SequencedMap<String, double[]> percentages = new LinkedHashMap<>();
    matrix
        .rows()
        .forEach((model, row) ->
            percentages.put(model, Arrays.stream(row).map(Unit.SHARE::scale).toArray()));
    return new Plot(Plot.Style.HEAT_MAP, "The query's key", "", matrix.columns(), percentages);
  }
}

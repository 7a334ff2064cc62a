package dev.blindfold.cli.reproduce;

import static java.util.stream.Collectors.joining;

import dev.blindfold.audit.result.Finding;
import dev.blindfold.cli.reproduce.Measurement.Trained;
import dev.blindfold.cli.reproduce.ResultTable.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each paper's main claims. A claim is left out until its measurement exists. */
final class Claims {
  /** How far an attacker's accuracy may exceed the paper's figure, in a claim that holds. */
  private static final double LEAK_TOLERANCE = 0.03;

  /** The least difference in Z that is more than sampling noise. */
  private static final double Z_MARGIN = 0.05;

  private final Lab lab;
  private final List<Claim> claims = new ArrayList<>();

  /** A claim's figures on one data set. */
  private record Comparison(String data, double quoted, double measured) {}

  private Claims(Lab lab) {
    this.lab = lab;
  }

  static List<Claim> evaluateAll(Lab lab) {
    Claims evaluated = new Claims(lab);
    evaluated.addCspsClaims(new CspsTables(lab));
    evaluated.addSplitClaims(new SplitTables(lab));
    evaluated.addHdcClaims(new HdcTables(lab));
    return List.copyOf(evaluated.claims);
  }

  private void addCspsClaims(CspsTables tables) {
    addByData(
        "CSPS",
        "Accuracy with one secret",
        "csps-table-1",
        Unit.SHARE,
        compareCsps(CspsTables.PAPER_ACCURACY, trial -> lab.trained(trial).map(Trained::accuracy)),
        (quoted, measured) -> measured >= quoted);
    addByData(
        "CSPS",
        "Few labels are read from replies (to within 3 points)",
        "csps-table-5",
        Unit.SHARE,
        compareCsps(
            CspsTables.PAPER_REPLIES,
            trial -> findLargest(tables.readReplies(trial), tables.getAdversaryAccuracy(trial))),
        (quoted, measured) -> measured <= quoted + LEAK_TOLERANCE);
    addByData(
        "CSPS",
        "Labels read from bound images (to within 3 points)",
        "csps-table-6",
        Unit.SHARE,
        compareCsps(
            CspsTables.PAPER_BOUND,
            trial -> findLargest(tables.readBoundImages(trial), tables.readMagnitudes(trial))),
        (quoted, measured) -> measured <= quoted + LEAK_TOLERANCE);
    addContrast(
        "CSPS",
        "A U-Net with 2D HRR beats the best ablation",
        "csps-table-8",
        "78.21% against 57.80%",
        lab.trained(Trial.csps("cifar10", "")).map(Trained::accuracy),
        CspsTables.ABLATIONS.stream()
            .flatMap(settings -> tables.trainAblation(settings).stream())
            .map(model -> model.trained().accuracy())
            .max(Double::compare));
  }

  private void addSplitClaims(SplitTables tables) {
    addByData(
        "Split",
        "With no noise, a quarter of the data rebuilds images (Z, to within 5 points)",
        "split-figure-4.3",
        Unit.SHARE,
        tables.measure(Trial.UNDEFENDED, SplitTables.QUARTER_Z).stream()
            .map(z -> new Comparison("cifar10", 0.7, z))
            .toList(),
        (quoted, measured) -> measured >= quoted - Z_MARGIN);
    addContrast(
        "Split",
        "Under fixed noise, A3's Z exceeds A1's",
        "split-figure-5.3",
        "a plot",
        tables.measure(SplitTables.LARGE_MEAN, SplitTables.FIXED_A3_Z),
        tables.measure(SplitTables.LARGE_MEAN, SplitTables.A1_Z));
    addContrast(
        "Split",
        "Under learned noise, the accuracy exceeds A3's Z",
        "split-figure-7.8",
        "a plot",
        tables.train(SplitTables.LEARNED_NOISE).map(model -> model.trained().accuracy()),
        tables.measure(SplitTables.LEARNED_NOISE, SplitTables.LEARNED_A3_Z));
    addContrast(
        "Split",
        "A3's Z is higher without channel shuffling",
        "split-figure-9.1",
        "none",
        tables.measure("", SplitTables.LEARNED_A3_Z),
        tables.measure(SplitTables.SHUFFLED, SplitTables.LEARNED_A3_Z));
  }

  private void addHdcClaims(HdcTables tables) {
    addByData(
        "PP-HDC",
        "The hash costs at most 1 point of accuracy",
        "hdc-figure-3",
        Unit.POINTS,
        compare(HdcTables.DATA, "-0.5 -0.7 -1", data -> tables.measureChange(data, HdcTables.HASH)),
        (_, measured) -> measured >= -0.01);
    addByData(
        "PP-HDC",
        "Prive-HD costs over 10 points",
        "hdc-figure-3",
        Unit.POINTS,
        compare(
            HdcTables.DATA, "-10 -10 -10", data -> tables.measureChange(data, HdcTables.PRIVE_HD)),
        (quoted, measured) -> measured < quoted);
    addByData(
        "PP-HDC",
        "The hash lowers the PSNR of the paper's decoder",
        "hdc-figure-3",
        Unit.DECIBELS,
        tables.decode("mnist", HdcTables.HASH, Finding.PSNR).stream()
            .map(psnr -> new Comparison("mnist", 7.126, psnr))
            .toList(),
        (quoted, measured) -> measured <= quoted);
    addByData(
        "PP-HDC",
        "The server names one of 7 keys only by chance",
        "hdc-figure-6",
        Unit.SHARE,
        compare(HdcTables.DATA, "14.29 14.29 14.29", tables::recoverKeys),
        (quoted, measured) -> measured <= quoted + LEAK_TOLERANCE);
  }

  private static Optional<Double> findLargest(Optional<Double> first, Optional<Double> second) {
    return Stream.concat(first.stream(), second.stream()).max(Double::compare);
  }

  private static List<Comparison> compareCsps(
      String percentages, Function<Trial, Optional<Double>> measure) {
    return compare(CspsTables.DATA, percentages, data -> measure.apply(Trial.csps(data, "")));
  }

  private static List<Comparison> compare(
      List<String> data, String percentages, Function<String, Optional<Double>> measure) {
    List<Optional<Double>> quoted = ResultTable.percentages(percentages);
    return IntStream.range(0, data.size())
        .boxed()
        .flatMap(i ->
            measure.apply(data.get(i)).stream()
                .map(value -> new Comparison(data.get(i), quoted.get(i).orElseThrow(), value)))
        .toList();
  }

  /** {@code holds} takes the paper's figure and then ours. */
  private void addByData(
      String paper,
      String statement,
      String table,
      Unit unit,
      List<Comparison> comparisons,
      BiPredicate<Double, Double> holds) {
    if (comparisons.isEmpty()) {
      return;
    }
    List<String> confirmed =
        comparisons.stream()
            .filter(one -> holds.test(one.quoted, one.measured))
            .map(Comparison::data)
            .toList();
    claims.add(
        new Claim(
            paper,
            statement,
            table,
            comparisons.stream()
                .map(one -> one.data + " " + unit.format(one.quoted))
                .collect(joining(", ")),
            comparisons.stream().map(one -> unit.format(one.measured)).collect(joining(", ")),
            confirmed.isEmpty()
                ? "no"
                : confirmed.size() == comparisons.size()
                    ? "yes"
                    : "only on " + String.join(", ", confirmed)));
  }

  /** Adds a claim that the share {@code higher} clearly exceeds {@code lower}. */
  private void addContrast(
      String paper,
      String statement,
      String table,
      String quoted,
      Optional<Double> higher,
      Optional<Double> lower) {
    if (higher.isPresent() && lower.isPresent()) {
      claims.add(
          new Claim(
              paper,
              statement + " (by 5 points or more)",
              table,
              quoted,
              Unit.SHARE.format(higher.get()) + " against " + Unit.SHARE.format(lower.get()),
              higher.get() - lower.get() >= Z_MARGIN ? "yes" : "no"));
    }
  }
}

package dev.blindfold.cli.reproduce;

import static dev.blindfold.cli.reproduce.ResultTable.NOT_APPLICABLE;

import dev.blindfold.audit.attack.View;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.cli.reproduce.Measurement.Audited;
import dev.blindfold.cli.reproduce.ResultTable.Column;
import dev.blindfold.cli.reproduce.ResultTable.Unit;
import dev.blindfold.core.Scheme;
import dev.blindfold.train.scheme.Preset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The figures of the thesis on split inference, on CIFAR-10. */
record SplitTables(Lab lab) {
  static final String LARGE_MEAN = "noise=fixed sigma=0.01 mean=5";
  static final String LEARNED_NOISE = "normalise=false lambda1=25";
  static final String SHUFFLED = "orders=16";

  private static final int FIRST_EPOCHS = 12;
  private static final String A3 = "SRGAN A3 (normalised noisy features)";
  private static final List<String> A3_ONLY = List.of("A3");
  private static final List<String> ADVERSARIES = List.of("A1", "A2", "A3");

  private static final List<String> LABEL_ATTACKS = List.of("rest", "computes");

  static final Score QUARTER_Z = Score.ofZ("Z", A3_ONLY, A3 + ", 25% of the data");
  static final Score A1_Z =
      Score.ofZ("A1: Z", ADVERSARIES, "SRGAN A1 (clean features, holding client/)");
  static final Score FIXED_A3_Z = Score.ofZ("A3: Z", ADVERSARIES, A3);
  static final Score LEARNED_A3_Z = Score.ofZ("A3: Z", A3_ONLY, A3);

  private static final Score UNSHUFFLED_Z =
      Score.ofZ(
          "Undoing the shuffle: Z", A3_ONLY, "SRGAN A3 (undoing the shuffle, holding client/)");
  private static final Score LABELS_READ =
      Score.ofLabels("Labels read without it", LABEL_ATTACKS, "Classifier on " + View.COMPUTED);

  /**
   * One score of one attack.
   *
   * @param selection the attacks of the audit that it comes from
   */
  record Score(Column column, List<String> selection, String attack, String name) {
    static Score ofZ(String title, List<String> selection, String attack) {
      return new Score(Unit.SHARE.of(title), selection, attack, Finding.RECOGNISED);
    }

    static Score ofLabels(String title, List<String> selection, String attack) {
      return new Score(Unit.SHARE.of(title), selection, attack, Finding.ACCURACY);
    }

    Score asPsnr(String title) {
      return new Score(Unit.DECIBELS.of(title), selection, attack, Finding.PSNR);
    }
  }

  /** With a time budget, every model trains for as many epochs as the one without noise. */
  Optional<Lab.Converged> train(String settings) {
    return lab.trainToConvergence(
        createTrial(settings), FIRST_EPOCHS, createTrial(Trial.UNDEFENDED));
  }

  Optional<Double> measure(String settings, Score score) {
    return audit(settings, score).flatMap(audit -> audit.getScore(score.attack, score.name));
  }

  private Optional<Audited> audit(String settings, Score score) {
    return train(settings).flatMap(model -> lab.audited(model.trial(), score.selection));
  }

  private static Trial createTrial(String settings) {
    return new Trial("cifar10", Scheme.SPLIT, Preset.FAST, settings);
  }

  ResultTable dataShares(String name) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (String share : List.of("1%", "5%", "25%", "100%")) {
      Score z =
          Score.ofZ(
              "Z",
              QUARTER_Z.selection,
              share.equals("100%") ? A3 : A3 + ", " + share + " of the data");
      rows.add(
          ResultTable.row(
              share,
              measure(Trial.UNDEFENDED, z),
              Optional.of(0.7).filter(_ -> z.equals(QUARTER_Z)),
              measure(Trial.UNDEFENDED, z.asPsnr("PSNR")),
              audit(Trial.UNDEFENDED, z).flatMap(audit -> audit.getBudget(z.attack))));
    }
    return TablePlots.plotColumns(
        new ResultTable(
            name,
            "Reconstruction against the adversary's share of the data",
            "A3 attacks a model with no noise. Z is how often such a model classifies a"
                + " reconstruction correctly. The audit caps the training steps and the recorded"
                + " queries, so the larger shares are lower bounds. The thesis uses VGG16, and"
                + " ours is the `fast` network.",
            List.of(
                Unit.KEY.of("Share of the data"),
                Unit.SHARE.of("Z"),
                Unit.SHARE.quoted("Z"),
                Unit.DECIBELS.of("PSNR"),
                Unit.TEXT.of("The adversary's budget")),
            rows),
        Plot.Style.LINES);
  }

  ResultTable fixedNoise(String name) {
    return TablePlots.plotColumns(
        compare(
            name,
            "The three adversaries under fixed noise, as also in figures 5.2 and 7.2 to 7.7",
            Lab.CONVERGENCE_NOTE,
            List.of(
                "noise=fixed sigma=0.01",
                "noise=fixed sigma=1",
                "noise=fixed sigma=3",
                "noise=fixed sigma=0.01 mean=1",
                LARGE_MEAN),
            A1_Z,
            Score.ofZ("A2: Z", ADVERSARIES, "SRGAN A2 (noisy features)"),
            FIXED_A3_Z,
            FIXED_A3_Z.asPsnr("A3: PSNR")),
        Plot.Style.BARS);
  }

  ResultTable learnedNoise(String name) {
    return TablePlots.plotColumns(
        compare(
            name,
            "Learned noise against λ₁/λ₂, as also in figures 6.3 and 7.9 to 7.11",
            "λ₂ is 1. The last row learns one offset for each feature, in place of a variance.",
            List.of(
                LEARNED_NOISE,
                "normalise=false lambda1=50",
                "normalise=false lambda1=100",
                LEARNED_NOISE + " noise=magnitude"),
            LEARNED_A3_Z,
            LEARNED_A3_Z.asPsnr("A3: PSNR")),
        Plot.Style.BARS);
  }

  ResultTable channelOrders(String name) {
    return compare(
        name,
        "Secret channel orders",
        "An adversary that holds `client/` knows the orders, and can undo the shuffle.",
        List.of("", "orders=2", SHUFFLED),
        LEARNED_A3_Z,
        UNSHUFFLED_Z);
  }

  ResultTable secondCut(String name) {
    return compare(
        name,
        "A second split",
        "The last layers stay on the device, so that the server does not compute the label.",
        List.of("second_cut=res2"),
        Score.ofLabels(
            "Labels read with client/",
            LABEL_ATTACKS,
            "Running the rest of the network, holding client/"),
        LABELS_READ);
  }

  ResultTable gradients(String name) {
    List<String> selection = List.of("Gradients");
    return compare(
        name,
        "Gradients during split training",
        "The attacker sees the gradients that cross the cut while a fresh copy of the model"
            + " trains.",
        List.of(""),
        Score.ofLabels("Labels read", selection, "Classifier on the gradients at the cut"),
        Score.ofZ("", selection, "SRGAN on the gradients at the cut").asPsnr("SRGAN: PSNR"));
  }

  /** Returns a table of models that differ in their settings, under the same attacks. */
  private ResultTable compare(
      String name, String title, String note, List<String> variants, Score... scores) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (String settings : variants) {
      Optional<Lab.Converged> model = train(settings);
      rows.add(
          ResultTable.row(
              settings.isEmpty() ? "the defaults" : settings,
              model.map(found -> found.trained().formatBudget()),
              model.map(found -> found.gain() == null ? NOT_APPLICABLE : found.gain()),
              model.map(found -> found.trained().accuracy()),
              Stream.of(scores).map(score -> createCell(settings, score)).toList()));
    }
    return new ResultTable(
        name,
        title,
        note,
        Stream.concat(
                Stream.of(
                    Unit.KEY.of("Settings"),
                    Unit.TEXT.of("Training"),
                    Lab.GAIN_COLUMN,
                    Unit.SHARE.of("Accuracy")),
                Stream.of(scores).map(Score::column))
            .toList(),
        rows);
  }

  /** An audit leaves out an attack that does not apply to its model. */
  private Optional<Object> createCell(String settings, Score score) {
    return audit(settings, score)
        .map(_ -> measure(settings, score).map(Object.class::cast).orElse(NOT_APPLICABLE));
  }
}

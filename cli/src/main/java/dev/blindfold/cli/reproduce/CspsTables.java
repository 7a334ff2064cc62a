package dev.blindfold.cli.reproduce;

import static dev.blindfold.cli.reproduce.ResultTable.NOT_APPLICABLE;

import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.View;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.cli.reproduce.Measurement.Audited;
import dev.blindfold.cli.reproduce.Measurement.Controlled;
import dev.blindfold.cli.reproduce.Measurement.Timed;
import dev.blindfold.cli.reproduce.Measurement.Trained;
import dev.blindfold.cli.reproduce.ResultTable.Column;
import dev.blindfold.cli.reproduce.ResultTable.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables and figures of the CSPS paper. */
record CspsTables(Lab lab) {
  static final List<String> DATA = Sources.NAMES.subList(0, 5);

  // The paper's percentages, in the order of DATA.
  private static final String PAPER_BASE = "98.80 93.76 83.57 62.59 55.73";
  static final String PAPER_ACCURACY = "98.51 88.44 78.21 48.84 40.99";
  static final String PAPER_REPLIES = "19.72 21.13 12.91 2.66 4.68";
  static final String PAPER_BOUND = "81.23 39.61 43.40 16.58 16.00";

  /** The rows of the paper's table 8 after the first, which is CSPS itself. */
  static final List<String> ABLATIONS =
      List.of(
          "backbone=resnet50 binding=hrr",
          "backbone=rezero50 binding=hrr",
          "backbone=rezero50 binding=vtb",
          "backbone=rezero50 binding=ivtb",
          "backbone=rezero50 binding=hilbert",
          "backbone=resnet50 binding=hilbert",
          "backbone=rezero50");

  private static final String PAPER_ABLATIONS = "78.21 53.52 57.80 52.21 54.19 53.81 50.87 49.32";
  private static final int FIRST_ABLATION_EPOCHS = 16;
  private static final List<String> LABEL_ATTACKS =
      List.of("classifier-computed", "classifier-received");
  private static final String RECEIVED = "Classifier on " + View.RECEIVED;
  private static final String COMPUTED = "Classifier on " + View.COMPUTED;
  private static final Column DATA_COLUMN = Unit.KEY.of("Data");
  private static final Column BUDGET = Unit.TEXT.of("Training");

  private static List<Column> share(String title) {
    return List.of(Unit.SHARE.of(title));
  }

  /** Our figure's column, and then the paper's. */
  private static List<Column> compared(String title) {
    return List.of(Unit.SHARE.of(title), Unit.SHARE.quoted(title));
  }

  /** A row for each data set, whose cells come from its model and its position in {@link #DATA}. */
  private ResultTable byData(
      String name,
      String title,
      String note,
      List<List<Column>> columns,
      BiFunction<Trial, Integer, List<?>> cells) {
    return new ResultTable(
        name,
        title,
        note,
        Stream.concat(Stream.of(DATA_COLUMN), columns.stream().flatMap(List::stream)).toList(),
        IntStream.range(0, DATA.size())
            .mapToObj(
                i -> ResultTable.row(DATA.get(i), cells.apply(Trial.csps(DATA.get(i), ""), i)))
            .toList());
  }

  private static Optional<Double> paper(String figures, int position) {
    return ResultTable.percentages(figures).get(position);
  }

  private Optional<Trained> trainBase(Trial trial) {
    return lab.trained(Trial.csps(trial.data(), "base=true"), trial);
  }

  /** Returns the accuracy of a fresh classifier on the server's replies. */
  Optional<Double> readReplies(Trial trial) {
    return readLabels(trial, COMPUTED, Finding.ACCURACY);
  }

  /** Returns the accuracy of a fresh classifier on the bound images. */
  Optional<Double> readBoundImages(Trial trial) {
    return readLabels(trial, RECEIVED, Finding.ACCURACY);
  }

  /** Returns the accuracy of a classifier on the bound images' Fourier magnitudes. */
  Optional<Double> readMagnitudes(Trial trial) {
    return attack(trial, "Classifier on Fourier magnitudes", Finding.ACCURACY);
  }

  /** Returns the validation accuracy of the adversarial network that trains beside the model. */
  Optional<Double> getAdversaryAccuracy(Trial trial) {
    return lab.trained(trial).flatMap(model -> model.getValidationScore("adversary_accuracy"));
  }

  Optional<Lab.Converged> trainAblation(String settings) {
    Trial trial = Trial.csps("cifar10", settings + " batch=256");
    return lab.trainToConvergence(trial, FIRST_ABLATION_EPOCHS, trial);
  }

  private Optional<Double> readLabels(Trial trial, String attack, String score) {
    return lab.auditedAtLeast(trial, LABEL_ATTACKS).flatMap(audit -> audit.getScore(attack, score));
  }

  private Optional<Double> attack(Trial trial, String attack, String score) {
    return lab.audited(trial, List.of()).flatMap(audit -> audit.getScore(attack, score));
  }

  ResultTable accuracy(String name) {
    return byData(
        name,
        "Accuracy of Base and of CSPS with one secret",
        "Base has the same networks and epochs with no secret, and is scored as a pad model. The"
            + " controls are the prediction network trained alone with the same recipe, and the"
            + " trained device with the best fixed gain in place of its backbone: the server's work"
            + " buys only what CSPS has over both. The paper trains larger networks for up to 400"
            + " epochs.",
        List.of(
            List.of(BUDGET),
            compared("Base"),
            compared("CSPS"),
            compared("CSPS top-5"),
            share("Predictor alone"),
            share("Fixed gain"),
            compared("Read from replies")),
        (trial, i) -> {
          Optional<Trained> csps = lab.trained(trial);
          Optional<Controlled> controls = lab.controlled(trial);
          return List.of(
              csps.map(Trained::formatBudget),
              trainBase(trial).map(Trained::accuracy),
              paper(PAPER_BASE, i),
              csps.map(Trained::accuracy),
              paper(PAPER_ACCURACY, i),
              csps.map(Trained::top5),
              paper("- - - 75.82 66.99", i),
              controls.map(Controlled::predictorAlone),
              controls.map(Controlled::fixedGain),
              readReplies(trial),
              paper(PAPER_REPLIES, i));
        });
  }

  ResultTable time(String name) {
    return byData(
        name,
        "Time to classify the test split",
        "Ours is the warm time for one input, in batches of 64 over loopback HTTP, times the input"
            + " count. The paper's is on its own hardware. It estimates 2.8 to 56 hours for a"
            + " one-layer homomorphic network, which also hides the model.",
        List.of(
            List.of(Unit.SECONDS.of("CSPS"), Unit.SECONDS.quoted("CSPS")),
            List.of(Unit.TEXT.of("CPU cores for client and server"))),
        (trial, i) ->
            List.of(
                lab.timed(trial).map(Timed::seconds),
                List.of(4.56, 12.44, 7.58, 9.07, 28.37).get(i),
                lab.timed(trial).map(Timed::cores)));
  }

  ResultTable shares(String name) {
    return byData(
        name,
        "Remote and local work",
        "Ours are shares of the multiply-adds, binding included.",
        List.of(compared("Remote"), compared("Local")),
        (trial, i) -> {
          Optional<Double> remote = lab.trained(trial).map(Trained::serverShare);
          return List.of(
              remote,
              paper("74.24 65.06 66.08 66.78 74.42", i),
              remote.map(share -> 1 - share),
              paper("25.76 34.94 33.92 33.22 25.58", i));
        });
  }

  ResultTable clustering(String name) {
    List<String> methods =
        List.of("k-means", "Spectral clustering", "Gaussian mixture", "BIRCH", "HDBSCAN");
    List<String> onReplies =
        List.of(
            "1.28 0.01 1.28 1.51 0.00",
            "0.06 0.01 0.06 0.03 0.00",
            "0.21 0.00 0.17 0.13 0.00",
            "0.03 0.00 0.04 0.05 0.00",
            "0.08 0.02 0.09 0.07 0.00");
    List<String> onInputs =
        List.of(
            "-0.02 - 0.01 0.20 0.00",
            "-0.01 - 0.00 0.00 -0.24",
            "0.18 - 0.09 0.14 1.23",
            "0.54 - 0.61 0.45 0.01",
            "0.42 - 0.44 0.35 0.02");
    List<Column> columns = new ArrayList<>(List.of(DATA_COLUMN, Unit.KEY.of("Clustered")));
    methods.forEach(method -> columns.addAll(compared(method)));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int i = 0; i < DATA.size(); i++) {
      Trial trial = Trial.csps(DATA.get(i), "");
      for (View view : List.of(View.COMPUTED, View.RECEIVED)) {
        String quoted = (view == View.COMPUTED ? onReplies : onInputs).get(i);
        rows.add(
            ResultTable.row(
                trial.data(),
                view == View.COMPUTED ? "replies" : "bound images",
                IntStream.range(0, methods.size())
                    .boxed()
                    .flatMap(m ->
                        Stream.of(
                            attack(trial, methods.get(m) + " on " + view, Finding.ARI),
                            paper(quoted, m)))
                    .toList()));
      }
    }
    return new ResultTable(
        name,
        "Adjusted Rand index of clustering",
        "Ours clusters 50 principal components.",
        columns,
        rows);
  }

  ResultTable adversary(String name) {
    return byData(
        name,
        "Labels read from the replies",
        "Lower is better. The paper's attacker is a fresh classifier that trains on the whole"
            + " training split. Ours has an audit's budget, so the adversarial network, which does"
            + " train on the whole split, stands beside it with its validation accuracy.",
        List.of(
            compared("Top-1"),
            compared("Top-5"),
            List.of(Unit.TEXT.of("The classifier's budget")),
            share("Adversarial network")),
        (trial, i) ->
            List.of(
                readReplies(trial),
                paper(PAPER_REPLIES, i),
                readLabels(trial, COMPUTED, Finding.TOP5),
                paper("- - - 10.33 15.01", i),
                lab.auditedAtLeast(trial, LABEL_ATTACKS)
                    .flatMap(audit -> audit.getBudget(COMPUTED)),
                getAdversaryAccuracy(trial)));
  }

  ResultTable boundImages(String name) {
    return byData(
        name,
        "Labels read from the bound images",
        "The classifier has table 5's budget. The paper does not try Fourier magnitudes, which"
            + " binding leaves unchanged.",
        List.of(
            share("CSPS itself"),
            compared("Classifier"),
            share("On Fourier magnitudes"),
            List.of(Unit.TEXT.of("That attack's effort"))),
        (trial, i) ->
            List.of(
                lab.trained(trial).map(Trained::accuracy),
                readBoundImages(trial),
                paper(PAPER_BOUND, i),
                readMagnitudes(trial),
                lab.audited(trial, List.of()).map(Audited::effort)));
  }

  ResultTable votes(String name) {
    return addLines(
        byData(
            name,
            "Accuracy against the number of secrets, k",
            "The paper plots this, and gives no figures.",
            Votes.COUNTS.stream().map(k -> share("k = " + k)).toList(),
            (trial, _) ->
                IntStream.range(0, Votes.COUNTS.size())
                    .mapToObj(k -> lab.voted(trial).map(voted -> voted.accuracies().get(k)))
                    .toList()),
        "Accuracy (%)");
  }

  ResultTable pooled(String name) {
    List<Integer> counts = Stream.concat(Stream.of(1), Evidence.POOLS.stream()).toList();
    return addLines(
        byData(
            name,
            "Labels read from k replies",
            "Ours averages table 5's classifier over k replies, on fewer inputs. The paper trains"
                + " one for k replies, and only plots it.",
            counts.stream().map(k -> share("k = " + k)).toList(),
            (trial, _) ->
                counts.stream()
                    .map(k ->
                        readLabels(
                            trial,
                            COMPUTED + (k == 1 ? "" : ", " + k + " queries pooled"),
                            Finding.ACCURACY))
                    .toList()),
        "Labels read (%)");
  }

  private static ResultTable addLines(ResultTable table, String yLabel) {
    return TablePlots.plotRows(table, "Secrets for each input", yLabel);
  }

  ResultTable ablations(String name) {
    Trial defaults = Trial.csps("cifar10", "");
    List<List<@Nullable Object>> rows = new ArrayList<>();
    rows.add(
        createAblationRow(
            "the defaults",
            lab.trained(defaults).map(trained -> new Lab.Converged(defaults, trained, null)),
            0));
    for (String settings : ABLATIONS) {
      rows.add(createAblationRow(settings, trainAblation(settings), rows.size()));
    }
    return new ResultTable(
        name,
        "Ablations on CIFAR-10",
        "Our 50-layer backbones have a quarter of the usual width, and train in batches of 256. "
            + Lab.CONVERGENCE_NOTE,
        Stream.of(
                List.of(Unit.KEY.of("Settings"), BUDGET, Lab.GAIN_COLUMN),
                compared("Accuracy"),
                share("Predictor alone"),
                share("Read from replies"),
                share("Read from bound images"))
            .flatMap(List::stream)
            .toList(),
        rows);
  }

  private List<@Nullable Object> createAblationRow(
      String label, Optional<Lab.Converged> model, int index) {
    Optional<Trial> trial = model.map(Lab.Converged::trial);
    return ResultTable.row(
        label,
        model.map(found -> found.trained().formatBudget()),
        model.map(found -> found.gain() == null ? NOT_APPLICABLE : found.gain()),
        model.map(found -> found.trained().accuracy()),
        paper(PAPER_ABLATIONS, index),
        trial.flatMap(lab::controlled).map(Controlled::predictorAlone),
        trial.flatMap(this::readReplies),
        trial.flatMap(this::readBoundImages));
  }
}

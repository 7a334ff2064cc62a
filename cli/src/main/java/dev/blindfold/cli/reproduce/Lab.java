package dev.blindfold.cli.reproduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.audit.Audit;
import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.control.FixedGain;
import dev.blindfold.audit.control.PredictorAlone;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.cli.measure.ClassScores;
import dev.blindfold.cli.measure.ClientClock;
import dev.blindfold.cli.measure.Evaluation;
import dev.blindfold.cli.reproduce.Measurement.Audited;
import dev.blindfold.cli.reproduce.Measurement.Controlled;
import dev.blindfold.cli.reproduce.Measurement.Retrieved;
import dev.blindfold.cli.reproduce.Measurement.Timed;
import dev.blindfold.cli.reproduce.Measurement.Trained;
import dev.blindfold.cli.reproduce.Measurement.Voted;
import dev.blindfold.client.Classifier;
import dev.blindfold.client.PadUse;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Json;
import dev.blindfold.core.Progress;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.LayerCost;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.Example;
import dev.blindfold.data.HeldOut;
import dev.blindfold.data.Partition;
import dev.blindfold.server.InferenceServer;
import dev.blindfold.train.Training;
import dev.blindfold.train.net.Torch;
import dev.blindfold.train.scheme.Objective;
import dev.blindfold.train.scheme.Preset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/**
 * Measures models, or recalls what it measured before. It gives nothing for a model whose data it
 * has not been given.
 *
 * @param sources null to measure nothing
 * @param minutes the budget of each training; null for the preset's epochs
 */
public record Lab(
    Path folder,
    @Nullable Sources sources,
    @Nullable Double minutes,
    Effort effort,
    Progress progress) {

  /** Validation, checkpoints and writing the model take the rest. */
  private static final double TRAINING_SHARE = 0.88;

  private static final double MAX_PACE_SECONDS = 30;
  private static final int FEWEST_EXAMPLES = 200;

  /**
   * The gain in validation accuracy from doubling the epochs below which training has converged.
   */
  static final double CONVERGED_GAIN = 0.02;

  static final String CONVERGENCE_NOTE =
      "A model is trained again with twice the epochs until that gains under 2 points of validation"
          + " accuracy, and the last such gain stands beside it. A model with no gain had a fixed"
          + " budget.";

  static final ResultTable.Column GAIN_COLUMN = ResultTable.Unit.POINTS.of("Gain from doubling");

  private static final int MAX_EPOCHS = 400;

  private static final ObjectReader RECORD_READER =
      Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

  /**
   * The last model of a sequence in which each has twice the epochs of the one before.
   *
   * @param gain its validation accuracy less that of the model before it; null if there is none
   */
  record Converged(Trial trial, Trained trained, @Nullable Double gain) {}

  /**
   * Trains {@code trial} for {@code firstEpochs}, and doubles the epochs until that gains less than
   * {@link #CONVERGED_GAIN}. With a time budget it trains once, to the plan of {@code like}, and
   * that record then stands for the trial.
   */
  Optional<Converged> trainToConvergence(Trial trial, int firstEpochs, Trial like) {
    if (minutes != null || Files.exists(record(trial, "trained"))) {
      return trained(trial, like).map(trained -> new Converged(trial, trained, null));
    }
    Converged last = null;
    for (int epochs = firstEpochs; epochs <= MAX_EPOCHS; epochs *= 2) {
      Trial longer = trial.withEpochs(epochs);
      Trained trained = trained(longer).orElse(null);
      if (trained == null) {
        break;
      }
      Double gain =
          last == null
              ? null
              : getValidationAccuracy(trained) - getValidationAccuracy(last.trained());
      last = new Converged(longer, trained, gain);
      if (gain != null && gain < CONVERGED_GAIN) {
        break;
      }
    }
    return Optional.ofNullable(last);
  }

  private static double getValidationAccuracy(Trained trained) {
    return trained.getValidationScore(Objective.ACCURACY).orElseThrow();
  }

  /** Returns a lab that reads the existing records and measures nothing. */
  Lab withoutData() {
    return new Lab(folder, null, minutes, effort, progress);
  }

  /** The one measurement that needs no model and no data. */
  Optional<Retrieved> retrieved(Supplier<Retrieved> measure) {
    return recall(
        folder.resolve("records").resolve("csps-retrieval.json"),
        Retrieved.class,
        _ -> Optional.of(measure.get()));
  }

  Optional<Trained> trained(Trial trial) {
    return trained(trial, trial);
  }

  /** For as many epochs and examples as {@code like}, so that the two can be compared. */
  Optional<Trained> trained(Trial trial, Trial like) {
    return recall(trial, "trained", Trained.class, data -> train(trial, like, data));
  }

  Optional<Controlled> controlled(Trial trial) {
    return recall(
        trial,
        "controlled",
        Controlled.class,
        data -> {
          ClientFolder model = ClientFolder.open(model(trial, data));
          Partition parts =
              Partition.forTraining(data, trained(trial).orElseThrow().plan().limit());
          return new Controlled(
              PredictorAlone.accuracy(model.manifest(), parts.train(), parts.test(), progress),
              FixedGain.accuracy(model, parts.validation(), parts.test(), progress).orElse(null));
        });
  }

  /** As {@link #audited}, but takes the whole audit's record if only that exists. */
  Optional<Audited> auditedAtLeast(Trial trial, List<String> only) {
    boolean usesWholeAudit =
        !Files.exists(record(trial, getAuditStage(only)))
            && Files.exists(record(trial, getAuditStage(List.of())));
    return audited(trial, usesWholeAudit ? List.of() : only);
  }

  private static String getAuditStage(List<String> only) {
    return only.isEmpty() ? "audited" : "audited-" + Sha256.of(only.toString()).substring(0, 6);
  }

  Optional<Timed> timed(Trial trial) {
    return recall(
        trial,
        "timed",
        Timed.class,
        data -> {
          Evaluation test = evaluate(model(trial, data), data);
          return new Timed(
              test.latencyMs() * test.count() / 1e3, Runtime.getRuntime().availableProcessors());
        });
  }

  Optional<Voted> voted(Trial trial) {
    return recall(
        trial,
        "voted",
        Voted.class,
        data ->
            new Voted(
                served(
                    model(trial, data),
                    data,
                    (classifier, test) -> Votes.accuracies(classifier, test, progress))));
  }

  /** With the attacks that {@code only} selects, by id or by a part of the title, or with all. */
  Optional<Audited> audited(Trial trial, List<String> only) {
    return recall(
        trial,
        getAuditStage(only),
        Audited.class,
        data -> {
          Path reference = trial.undefended().map(clean -> model(clean, data)).orElse(null);
          AuditResult result =
              new Audit(effort, Integer.MAX_VALUE, only, reference, progress)
                  .run(model(trial, data), data);
          requireNoFailure(trial, result);
          Map<String, Map<String, Double>> attacks = new LinkedHashMap<>();
          Map<String, String> budgets = new LinkedHashMap<>();
          for (Finding finding :
              Stream.concat(result.attacks().stream(), result.simulated().stream()).toList()) {
            Map<String, Double> scores = new TreeMap<>();
            finding.scores().forEach((name, score) -> scores.put(name, score.value()));
            attacks.put(finding.attack(), scores);
            budgets.put(finding.attack(), finding.budget());
          }
          return new Audited(effort, attacks, budgets, result.tables());
        });
  }

  private <T extends Measurement> Optional<T> recall(
      Trial trial, String stage, Class<T> type, Function<Dataset, T> measure) {
    return recall(record(trial, stage), type, data -> data.get(trial.data()).map(measure));
  }

  private <T extends Measurement> Optional<T> recall(
      Path file, Class<T> type, Function<Sources, Optional<T>> measure) {
    if (Files.exists(file)) {
      return Optional.of(readRecord(file, type));
    }
    Optional<T> result = Optional.ofNullable(sources).flatMap(measure);
    result.ifPresent(found -> SafeFiles.replace(file, (Json.write(found) + "\n").getBytes(UTF_8)));
    return result;
  }

  /** A record is never measured again, so an audit with a failed attack must not become one. */
  private static void requireNoFailure(Trial trial, AuditResult result) {
    for (AuditResult.NotRun attack : result.notRun()) {
      if (attack.failed()) {
        throw new BlindfoldException(
            "attack " + attack.id() + " failed on " + trial.id() + ": " + attack.reason());
      }
    }
  }

  private static <T> T readRecord(Path file, Class<T> type) {
    try {
      return RECORD_READER.forType(type).readValue(file);
    } catch (JacksonException e) {
      throw BadInputException.unreadable(file, e);
    }
  }

  private Path record(Trial trial, String stage) {
    return folder.resolve("records").resolve(trial.id() + "." + stage + ".json");
  }

  private Path place(Trial trial) {
    return folder.resolve("models").resolve(trial.id());
  }

  /**
   * Records can travel without their models. One that is needed again is trained again to the same
   * plan.
   */
  private Path model(Trial trial, Dataset data) {
    Trained trained = trained(trial).orElseThrow();
    if (!Files.exists(place(trial))) {
      fit(trial, data, trained.plan());
    }
    return place(trial);
  }

  private Trained train(Trial trial, Trial like, Dataset data) {
    Trial.Plan plan = like.equals(trial) ? plan(trial, data) : trained(like).orElseThrow().plan();
    long start = System.nanoTime();
    ClientFolder model = fit(trial, data, plan);
    double took = (double) (System.nanoTime() - start) / 6e10;
    JsonNode settings = model.manifest().provenance().settings();
    List<LayerCost> layers = model.manifest().layers();
    Evaluation test = evaluate(place(trial), data);
    return new Trained(
        trial.preset(),
        new Trial.Plan(
            settings.path("epochs").asInt(), plan == null ? Integer.MAX_VALUE : plan.limit()),
        settings.path("examples").asInt(),
        took,
        Runtime.getRuntime().availableProcessors(),
        Torch.getProcessor(),
        data.sha256(),
        LayerCost.serverShare(layers),
        model.manifest().provenance().results(),
        test.count(),
        test.accuracy(),
        ((ClassScores) test.scores()).balancedAccuracy(),
        test.top5());
  }

  private Evaluation evaluate(Path model, Dataset data) {
    return served(
        model,
        data,
        (classifier, examples) ->
            Evaluation.of(classifier, examples, 64, new ClientClock(), progress));
  }

  /**
   * A run that was stopped before its record was written starts again, so that its time is true.
   */
  private ClientFolder fit(Trial trial, Dataset data, Trial.@Nullable Plan plan) {
    progress.note("Training " + trial.id());
    try {
      SafeFiles.deleteTree(place(trial));
      Files.deleteIfExists(place(trial).resolveSibling(trial.id() + ".checkpoint"));
    } catch (IOException e) {
      throw new BlindfoldException(
          "cannot clear " + place(trial) + ": " + BlindfoldException.reason(e), e);
    }
    return Training.run(data, trial.request(plan), place(trial), progress);
  }

  /** Bundling hdc's class vectors takes one pass, however much time there is. */
  private Trial.@Nullable Plan plan(Trial trial, Dataset data) {
    if (minutes == null || (trial.scheme() == Scheme.HDC && trial.preset() == Preset.PAPER)) {
      return null;
    }
    double affordable =
        TRAINING_SHARE
            * 60
            * minutes
            * Training.pace(data, trial.request(null), Math.min(MAX_PACE_SECONDS, 2 * minutes));
    int epochs = (int) (affordable / Partition.forTraining(data, Integer.MAX_VALUE).train().size());
    return epochs > 0
        ? new Trial.Plan(Math.min(epochs, MAX_EPOCHS), Integer.MAX_VALUE)
        : new Trial.Plan(1, Math.max(FEWEST_EXAMPLES, (int) affordable));
  }

  /** Over HTTP on loopback. The data is public, so a leak is accepted. */
  private static <T> T served(
      Path model, Dataset data, BiFunction<Classifier, List<Example>, T> score) {
    try (InferenceServer server = InferenceServer.start(model, "127.0.0.1", 0);
        Classifier classifier =
            Classifier.builder(model)
                .server(server.uri())
                .acceptLeak()
                .pads(PadUse.ON_THE_SPOT)
                .open()) {
      return score.apply(
          classifier,
          Partition.forScoring(
                  data, classifier.classes(), HeldOut.of(ClientFolder.open(model), data))
              .test());
    }
  }
}

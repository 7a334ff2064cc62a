package dev.blindfold.train;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.mpc.Sharing;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Json;
import dev.blindfold.core.Progress;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.OutputKind;
import dev.blindfold.core.model.Provenance;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.HeldOut;
import dev.blindfold.data.Learnt;
import dev.blindfold.data.Partition;
import dev.blindfold.train.loop.Augmentation;
import dev.blindfold.train.loop.Batches;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.loop.Trainer;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import dev.blindfold.train.net.TorchThreads;
import dev.blindfold.train.scheme.ClassBalance;
import dev.blindfold.train.scheme.Objective;
import dev.blindfold.train.scheme.SchemeTraining;
import dev.blindfold.train.scheme.Settings;
import dev.blindfold.train.scheme.Task;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.NoGradGuard;
import org.bytedeco.pytorch.global.torch;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Trains a model from data to its finished folder, with a checkpoint after each epoch. */
public final class Training {
  private static final int VALIDATION_BATCH = 128;

  /** In multiply-adds of the forward pass: about ten milliseconds of training. */
  private static final long SHORT_STEP = 100_000_000;

  private Training() {}

  /** Writes the model to {@code out}, which must be free, and opens it. */
  public static ClientFolder run(
      Dataset data, TrainingRequest request, Path out, Progress progress) {
    requireFree(out, request);
    Partition parts = Partition.forTraining(data, request.limit());
    JsonNode saved = Checkpoint.saved(Checkpoint.beside(out));
    Task task = InputChoice.task(data, parts, request, saved.path("input").asString(""));
    Preprocessing preprocessing = task.input();
    if (preprocessing.columns() != null) {
      ColumnScales.describe(preprocessing.columns(), progress);
    }
    String dataSha256 = data.sha256();
    Parameters parameters = new Parameters(request.seed());
    try (PointerScope scope = new PointerScope()) {

      Objective objective = objective(resumed(request, task, saved), task, parameters);
      ObjectNode settings =
          Json.MAPPER
              .createObjectNode()
              .put("preset", request.preset().toString())
              .put("seed", request.seed())
              .put("examples", parts.train().size());
      settings.setAll(Settings.flat(objective.settings()));
      if (data.table() != null) {
        settings.put(ClassBalance.SETTING, task.balance().isOn());
      }
      ObjectNode run =
          Json.MAPPER
              .createObjectNode()
              .put("scheme", request.scheme().toString())
              .put("data checksum", dataSha256)
              .put("input", preprocessing.toString());
      Checkpoint checkpoint = new Checkpoint(Checkpoint.beside(out), run.setAll(settings));
      data.describe().forEach(progress::note);
      progress.note(
          "Training "
              + request.scheme()
              + " on "
              + parts.train().size()
              + " examples of "
              + parts.classes().size()
              + " classes, validating on "
              + parts.validation().size()
              + (parts.heldOut().isEmpty()
                  ? ""
                  : ", with " + parts.test().size() + " held out for eval"));
      Map<String, Double> results;
      try (TorchThreads _ =
          TorchThreads.oneIf(parameters.multiplyAdds() * objective.recipe().batch() < SHORT_STEP)) {
        results =
            fit(
                objective,
                new Trainer(parameters, objective.recipe(), parts.train().size(), request.seed()),
                new Batches(parts.train(), preprocessing, progress),
                new Batches(parts.validation(), preprocessing, progress),
                checkpoint,
                progress);
      }
      Map<String, String> versions =
          new TreeMap<>(
              Map.of(
                  "blindfold",
                  Provenance.blindfoldVersion(),
                  "java",
                  Runtime.version().toString(),
                  "libtorch",
                  String.valueOf(torch.class.getPackage().getImplementationVersion())));
      ModelWriter writer = objective.compile(Partition.inputs(parts.train(), Sharing.SAMPLES));
      writer.ownerFile(Learnt.file(dataSha256), Learnt.bytes(parts));
      List<String> published = parts.heldOut();
      if (data.table() != null) {
        writer.ownerFile(HeldOut.file(dataSha256), Json.write(published).getBytes(UTF_8));
        published = List.of();
      }
      writer.write(
          out,
          preprocessing,
          parts.classes(),
          OutputKind.LOGITS,
          new Provenance(data.name(), dataSha256, settings, results, versions, published));
      checkpoint.delete();
    }
    return ClientFolder.open(out);
  }

  /** A resumed run keeps the settings that it is not given, even if their defaults have changed. */
  private static TrainingRequest resumed(TrainingRequest request, Task task, JsonNode saved) {
    if (saved.isEmpty()) {
      return request;
    }
    Map<String, String> settings = new LinkedHashMap<>();
    Torch.inference(() -> Settings.flat(objective(request, task, new Parameters(0)).settings()))
        .properties()
        .forEach(setting -> {
          JsonNode before = saved.path(setting.getKey());
          if (before.isValueNode()
              && !before.isNull()
              && !before.asString().equals(setting.getValue().asString(""))) {
            settings.put(setting.getKey(), before.asString());
          }
        });
    settings.putAll(request.settings());
    return request.with(settings);
  }

  /** Refuses bad settings without training anything. */
  public static void check(Dataset data, TrainingRequest request) {
    Partition parts = Partition.forTraining(data, request.limit());
    Task task = InputChoice.task(data, parts, request);
    Torch.inference(() -> objective(request, task, new Parameters(0)));
  }

  /** How many examples a second this training would take, from {@code seconds} of it. */
  public static double pace(Dataset data, TrainingRequest request, double seconds) {
    Partition parts = Partition.forTraining(data, request.limit());
    Task task = InputChoice.task(data, parts, request);
    Parameters parameters = new Parameters(request.seed());
    try (PointerScope scope = new PointerScope()) {
      Objective objective = objective(request, task, parameters);
      Batches some =
          new Batches(
              Partition.sample(parts.train(), 2 * objective.recipe().batch()),
              task.input(),
              Progress.SILENT);
      Trainer trainer = new Trainer(parameters, objective.recipe(), some.size(), request.seed());
      List<Double> paces = new ArrayList<>();
      for (double spent = 0; spent < seconds || paces.size() < 4; ) {
        long start = System.nanoTime();
        trainer.epoch(0, loss(objective, some), () -> {});
        double took = (System.nanoTime() - start) / 1e9;
        paces.add(some.size() / took);
        spent += took;
      }
      // The first half warms up.
      return paces.stream().skip(paces.size() / 2).sorted().toList().get(paces.size() / 4);
    }
  }

  private static Trainer.Loss loss(Objective objective, Batches train) {
    return (batch, random) ->
        objective.loss(
            train.inputs(batch, objective.recipe().augmentation(), random), train.labels(batch));
  }

  private static Objective objective(TrainingRequest request, Task task, Parameters parameters) {
    SchemeTraining scheme = Schemes.training(request.scheme());
    if (task.input().columns() != null && !scheme.takesTables()) {
      throw new BadInputException(
          request.scheme() + " works on images; for a table, use pad, mpc or hdc");
    }
    Map<String, String> settings = new LinkedHashMap<>(request.settings());
    if (task.input().columns() != null) {
      settings.remove(ClassBalance.SETTING);
    }
    Objective objective =
        scheme.objective(request.preset(), settings, task, parameters, request.seed());
    if (task.input().columns() != null && objective.recipe().augmentation() != Augmentation.NONE) {
      throw new BadInputException("augmentation is for images, and the data is a table");
    }
    return objective;
  }

  /** Refuses a run that would replace a model or an unfinished run. */
  public static void requireFree(Path out, TrainingRequest request) {
    SafeFiles.requireFree(out);
    if (!request.resume() && Files.exists(Checkpoint.beside(out))) {
      throw new BadInputException(
          Checkpoint.beside(out)
              + " holds an unfinished run; add --resume to go on with it, or remove it");
    }
  }

  private static Map<String, Double> fit(
      Objective objective,
      Trainer trainer,
      Batches train,
      Batches validation,
      Checkpoint checkpoint,
      Progress progress) {
    Recipe recipe = objective.recipe();
    int first = Files.exists(checkpoint.file()) ? checkpoint.restore(trainer.state()) : 0;
    if (first > 0) {
      progress.note("Resuming after epoch " + first);
    }
    long total = (long) (recipe.epochs() - first) * trainer.stepsPerEpoch();
    AtomicLong done = new AtomicLong();
    Trainer.Loss loss = loss(objective, train);
    Map<String, Double> results = null;
    for (int epoch = first; epoch < recipe.epochs(); epoch++) {
      long start = System.nanoTime();
      double meanLoss =
          trainer.epoch(
              epoch, loss, () -> progress.update("Training", done.incrementAndGet(), total));
      double seconds = (System.nanoTime() - start) / 1e9;
      checkpoint.save(epoch + 1, trainer.state());
      results = validate(objective, validation);
      StringBuilder line =
          new StringBuilder(
              String.format(
                  Locale.ROOT, "Epoch %d/%d: loss %.4f", epoch + 1, recipe.epochs(), meanLoss));
      results.forEach((name, share) ->
          line.append(
              String.format(Locale.ROOT, ", %s %.2f%%", name.replace('_', ' '), 100 * share)));
      progress.note(line + String.format(Locale.ROOT, ", %.0f examples/s", train.size() / seconds));
    }
    return results != null ? results : validate(objective, validation);
  }

  private static Map<String, Double> validate(Objective objective, Batches validation) {
    Map<String, Double> right = new TreeMap<>();
    Torch.seed(0);
    for (int from = 0; from < validation.size(); from += VALIDATION_BATCH) {
      int[] batch =
          IntStream.range(from, Math.min(validation.size(), from + VALIDATION_BATCH)).toArray();
      try (PointerScope scope = new PointerScope();
          NoGradGuard guard = new NoGradGuard()) {
        objective
            .logits(validation.inputs(batch))
            .forEach((name, logits) -> {
              int[] answers = Torch.argmax(logits);
              right.merge(
                  name,
                  (double)
                      IntStream.range(0, batch.length)
                          .filter(i -> answers[i] == validation.label(batch[i]))
                          .count(),
                  Double::sum);
            });
      }
    }
    right.replaceAll((name, count) -> count / validation.size());
    return right;
  }
}

package dev.blindfold.compile;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.Prediction;
import dev.blindfold.compile.onnx.OnnxFile;
import dev.blindfold.compile.onnx.Rehearsal;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.compile.records.MadeUpRows;
import dev.blindfold.compile.records.RecordModel;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Input;
import dev.blindfold.core.Json;
import dev.blindfold.core.Progress;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.core.model.Provenance;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A user's ONNX network, ready to be compiled and to be compared with the result. */
public final class ImportedModel implements AutoCloseable {
  private static final int BATCH = 32;

  private final ImportOptions options;
  private final @Nullable RecordModel records;
  private final TracedGraph graph;
  private final SourceNetwork source;
  private final Preprocessing preprocessing;
  private final List<String> classes;
  private final OutputReading reading;
  private final Provenance provenance;

  /** Reads and checks {@code file}. Nothing is written yet. */
  public ImportedModel(Path file, ImportOptions options) {
    this(file, options, Rehearsal.NONE);
  }

  /** For a file that may be damaged: its graph goes through {@code rehearsal} first. */
  public ImportedModel(Path file, ImportOptions options, Rehearsal rehearsal) {
    this(file, options, rehearsal, InputKind.GUESS);
  }

  /** For a model of which the caller may know what it {@code takes}. */
  public ImportedModel(Path file, ImportOptions options, Rehearsal rehearsal, InputKind takes) {
    this.options = options;
    this.source = new SourceNetwork(file, options, rehearsal, takes);
    this.records = source.records();
    OutputNames names = new OutputNames(options, source.hints());
    this.reading = names.reading(source.whole());
    this.classes = names.of(reading);
    this.graph = reading.compiled();
    this.preprocessing = source.preprocessing();
    Map<String, String> versions =
        new TreeMap<>(
            Map.of("blindfold", Provenance.blindfoldVersion(), "exporter", source.exporter()));
    this.provenance =
        new Provenance(
            String.valueOf(file.getFileName()),
            source.sha256(),
            Json.MAPPER.valueToTree(options.target()),
            Map.of(),
            versions,
            List.of());
  }

  /** Compiles the private model and writes its folder, if it agrees on made-up inputs. */
  public ClientFolder write(Path folder) {
    write(folder, List.of(), Progress.SILENT);
    return ClientFolder.open(folder);
  }

  /**
   * Compiles the private model and compares it with the original. If they disagree, it tries the
   * target's finer forms in turn, and then a quantised network with its own rounding. The folder
   * appears only for one that agrees.
   *
   * @param inputs to compare on; if there are none, some are made up
   */
  public Agreement write(
      Path folder, List<? extends Supplier<? extends Input>> inputs, Progress progress) {
    try {
      return finest(graph, folder, inputs, progress);
    } catch (Disagreement e) {
      TracedGraph rounded = new TracedGraph(source.forms().rounded().orElseThrow(() -> e));
      try {
        Agreement agreement = finest(rounded, folder, inputs, progress);
        progress.note("The answers depend on the file's own rounding, so the device repeats it");
        return agreement;
      } catch (BadInputException _) {
        throw e;
      }
    }
  }

  private Agreement finest(
      TracedGraph form,
      Path folder,
      List<? extends Supplier<? extends Input>> inputs,
      Progress progress) {
    for (ImportTarget target = options.target(); ; ) {
      try {
        return attempt(form, target, folder, inputs, progress);
      } catch (Disagreement e) {
        target = target.finer().orElseThrow(() -> e);
      }
    }
  }

  private Agreement attempt(
      TracedGraph form,
      ImportTarget target,
      Path folder,
      List<? extends Supplier<? extends Input>> inputs,
      Progress progress) {
    ModelWriter model =
        records == null
            ? target.compile(form, preprocessing)
            : target.compile(records, form, inputs);
    Agreement agreement = new Agreement(reading.kind());
    model.write(
        folder,
        preprocessing,
        classes,
        reading.kind(),
        provenance,
        draft -> {
          compare(draft, inputs.isEmpty() ? madeUp() : inputs, agreement, progress);
          Optional<String> fault = agreement.fault();
          if (fault.isPresent() && !target.addsNoise()) {
            throw new Disagreement(fault.get(), target.advice());
          }
        });
    source.notices().forEach(progress::note);
    reading.doubt().ifPresent(progress::note);
    model.notices().forEach(progress::note);
    return agreement;
  }

  private List<Supplier<Input>> madeUp() {
    List<? extends Input> inputs = records == null ? MadeUpImages.all() : MadeUpRows.of(records);
    return inputs.stream().<Supplier<Input>>map(input -> () -> input).toList();
  }

  private void compare(
      Path model,
      List<? extends Supplier<? extends Input>> inputs,
      Agreement agreement,
      Progress progress) {
    try (Classifier classifier = Classifier.builder(model).notices(_ -> {}).open()) {
      for (int from = 0; from < inputs.size(); from += BATCH) {
        int to = Math.min(inputs.size(), from + BATCH);
        List<Input> batch = new ArrayList<>();
        Map<Integer, float[]> expected = new LinkedHashMap<>();
        for (int i = from; i < to; i++) {
          Input input = preprocessing.checked(inputs.get(i).get());
          float[] probabilities = originalProbabilities(input, preprocessing);
          if (Conventions.doubles(probabilities).allMatch(Double::isFinite)) {
            batch.add(input);
            expected.put(i, probabilities);
          }
        }
        Iterator<Prediction> answers = classifier.classify(batch).iterator();
        expected.forEach((i, original) -> agreement.add(i, numbers(answers.next()), original));
        progress.update("Comparing", to, inputs.size());
      }
    }
    if (agreement.pairs().isEmpty()) {
      throw OnnxFile.refusal("its output is not a finite number for any input that was tried");
    }
  }

  private static float[] numbers(Prediction answer) {
    return answer.task() == ModelTask.VALUES ? answer.values() : answer.probabilities();
  }

  /** The original network's probabilities, or its values, in ONNX Runtime. */
  public float[] originalProbabilities(Image image) {
    return originalProbabilities(image, preprocessing);
  }

  /** What it would say after some other preprocessing, to the same size. */
  public float[] originalProbabilities(Input input, Preprocessing other) {
    return reading.kind().read(source.run(other.apply(input)).floats());
  }

  public Preprocessing preprocessing() {
    return preprocessing;
  }

  public List<String> classes() {
    return classes;
  }

  public ModelTask task() {
    return reading.kind().task();
  }

  private static final class Disagreement extends BadInputException {
    Disagreement(String fault, String advice) {
      super(
          "no model was written, because the private one disagrees with the original: "
              + fault
              + ". The network is random, as with dropout left on, or magnifies the least"
              + " rounding"
              + advice);
    }
  }

  @Override
  public void close() {
    source.close();
  }
}

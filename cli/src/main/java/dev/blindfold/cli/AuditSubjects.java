package dev.blindfold.cli;

import dev.blindfold.audit.Audit;
import dev.blindfold.audit.outside.DeviceNetwork;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Gate;
import dev.blindfold.compile.InputKind;
import dev.blindfold.compile.SourceNetwork;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.table.CsvFile;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.SensitiveColumn;
import dev.blindfold.data.TrafficFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What {@code audit} is given. All of it is opened and checked before any attack runs. */
final class AuditSubjects implements AutoCloseable {
  private final Audit audit;
  private final Gate gate;
  private final @Nullable DataOptions data;
  private final PixelOptions pixels;
  private final @Nullable String sensitive;
  private final List<ClientManifest> models = new ArrayList<>();
  private final List<SourceNetwork> networks = new ArrayList<>();
  private final List<Supplier<AuditResult>> planned = new ArrayList<>();

  AuditSubjects(
      Audit audit,
      Gate gate,
      @Nullable DataOptions data,
      PixelOptions pixels,
      @Nullable String sensitive) {
    this.audit = audit;
    this.gate = gate;
    this.data = data;
    this.pixels = pixels;
    this.sensitive = sensitive;
  }

  void add(Path path) {
    if (isFile(path, ".npz")) {
      addTraffic(path);
    } else if (isFile(path, ".onnx")) {
      addNetwork(path);
    } else {
      addModel(path);
    }
  }

  List<AuditResult> run() {
    if (networks.isEmpty() && pixels.anyGiven()) {
      throw new BadInputException("--output and the options on pixels are for an .onnx file");
    }
    if (data != null && networks.isEmpty() && models.isEmpty()) {
      throw new BadInputException(
          "recorded traffic has its own labels and inputs, so it takes no --data");
    }
    audit.check(models, planned.size() > models.size());
    return planned.stream().map(Supplier::get).toList();
  }

  private static boolean isFile(Path path, String ending) {
    return !Files.isDirectory(path) && path.toString().toLowerCase(Locale.ROOT).endsWith(ending);
  }

  private void addTraffic(Path path) {
    TrafficFile file = TrafficFile.open(path, sensitive);
    requireJudgeable(file.inputs() != null, file.sensitive() != null);
    planned.add(() -> audit.run(file));
  }

  private void addNetwork(Path path) {
    InputKind takes = CsvFile.hasCsvName(data(path).path) ? InputKind.RECORDS : InputKind.IMAGES;
    SourceNetwork source;
    try (GraphTrial trial = new GraphTrial()) {
      source =
          new SourceNetwork(
              path, pixels.running(), (onnx, input) -> trial.require(path, onnx, input), takes);
    }
    networks.add(source);
    source.notices().forEach(audit.progress()::note);
    DeviceNetwork network =
        new DeviceNetwork(
            String.valueOf(path.getFileName()),
            source.sha256(),
            source.preprocessing(),
            source.multiplyAdds(),
            source::run);
    plan(path, source.preprocessing(), (examples, column) -> audit.run(network, examples, column));
  }

  private void addModel(Path path) {
    ClientFolder folder = ClientFolder.open(path);
    folder.verify();
    folder.serverHalf().verify();
    models.add(folder.manifest());
    plan(
        path,
        folder.manifest().preprocessing(),
        (examples, column) -> audit.run(path, examples, column));
  }

  /** For whatever is run on the user's data. */
  private void plan(
      Path path,
      Preprocessing input,
      BiFunction<Dataset, Optional<SensitiveColumn>, AuditResult> run) {
    DataOptions given = data(path);
    requireJudgeable(true, sensitive != null);
    planned.add(() -> {
      Dataset examples = given.readFor(input, audit.progress());
      return run.apply(
          examples,
          Optional.ofNullable(sensitive)
              .map(column -> SensitiveColumn.read(given.path, examples, column)));
    });
  }

  private DataOptions data(Path subject) {
    if (data == null) {
      throw new BadInputException("to audit " + subject + ", give it labelled inputs with --data");
    }
    return data;
  }

  private void requireJudgeable(boolean hasInputs, boolean hasSensitive) {
    List<String> reasons = gate.beyondJudging(hasInputs, hasSensitive);
    if (!reasons.isEmpty()) {
      throw new BadInputException(reasons.getFirst());
    }
  }

  @Override
  public void close() {
    networks.forEach(SourceNetwork::close);
  }
}

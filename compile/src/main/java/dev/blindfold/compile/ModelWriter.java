package dev.blindfold.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.blindfold.compile.onnx.Opsets;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Json;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.Scratch;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.TensorSpec;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.LayerCost;
import dev.blindfold.core.model.Manifests;
import dev.blindfold.core.model.OutputKind;
import dev.blindfold.core.model.Provenance;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.core.model.ServerManifest;
import dev.blindfold.core.mpc.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects a model's graphs and files, and writes its folder whole or not at all. */
public final class ModelWriter {
  private final Scheme scheme;
  private final Map<String, byte[]> files = new TreeMap<>();
  private final Map<String, String> clientChecksums = new TreeMap<>();
  private final List<GraphSpec> graphs = new ArrayList<>();
  private List<GraphSpec> queried = graphs;
  private @Nullable Preprocessing narrowed;
  private final List<LayerCost> layers = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();

  public ModelWriter(Scheme scheme) {
    this.scheme = scheme;
  }

  public void clientFile(String name, byte[] content) {
    files.put(ClientFolder.NAME + "/" + name, content);
    clientChecksums.put(name, Sha256.of(content));
  }

  /** Adds a file beside the two halves, which neither devices nor servers are given. */
  public void ownerFile(String name, byte[] content) {
    files.put(name, content);
  }

  public void clientGraph(String name, ModelProto graph) {
    clientFile(name + ".onnx", Opsets.pruned(graph).toByteArray());
  }

  /** Adds a graph with one input, one output and a free batch. */
  public GraphSpec serverGraph(String name, ModelProto graph) {
    byte[] onnx = Opsets.pruned(graph).toByteArray();
    GraphSpec spec =
        new GraphSpec(
            name,
            Sha256.of(onnx),
            item(graph.getGraph().getInput(0)),
            item(graph.getGraph().getOutput(0)));
    graphs.add(spec);
    files.put(ServerFolder.NAME + "/" + spec.path(), onnx);
    files.put(
        ServerFolder.NAME + "/" + spec.servedName() + "/config.pbtxt",
        tritonConfig(spec).getBytes(UTF_8));
    return spec;
  }

  /** Adds an {@code mpc} model's program, which is then all that a device may query. */
  public void program(Program program) {
    byte[] file = Json.write(program).getBytes(UTF_8);
    GraphSpec query = program.query(file);
    graphs.add(query);
    files.put(ServerFolder.NAME + "/" + query.path(), file);
    queried = List.of(query);
  }

  /** For a model that takes fewer inputs than its original: this is written in that one's place. */
  public void narrowInput(Preprocessing narrower) {
    narrowed = narrower;
  }

  public void layer(LayerCost layer) {
    layers.add(layer);
  }

  /** Adds something that the user should hear about how the model was compiled. */
  public void notice(String line) {
    notices.add(line);
  }

  public List<String> notices() {
    return List.copyOf(notices);
  }

  /** Writes the model, and never over anything else. */
  public void write(
      Path folder,
      Preprocessing preprocessing,
      List<String> classes,
      OutputKind output,
      Provenance provenance) {
    write(folder, preprocessing, classes, output, provenance, _ -> {});
  }

  /** The folder appears only once {@code check} has seen a draft of it, and not thrown. */
  void write(
      Path folder,
      Preprocessing preprocessing,
      List<String> classes,
      OutputKind output,
      Provenance provenance,
      Consumer<Path> check) {
    files.put(
        ServerFolder.NAME + "/" + Manifests.FILE, Manifests.write(new ServerManifest(graphs)));
    files.put(
        ClientFolder.NAME + "/" + Manifests.FILE,
        Manifests.write(
            new ClientManifest(
                scheme,
                narrowed == null ? preprocessing : narrowed,
                classes,
                output,
                queried,
                clientChecksums,
                layers,
                provenance)));
    SafeFiles.requireFree(folder);
    try (Scratch draft = SafeFiles.draftBeside(folder)) {
      SafeFiles.createFolder(draft.path(), files);
      check.accept(draft.path());
      Scratch.uninterrupted(() -> {
        Files.deleteIfExists(folder);
        return Files.move(draft.path(), folder, StandardCopyOption.ATOMIC_MOVE);
      });
    } catch (IOException e) {
      throw new BlindfoldException(
          "cannot write " + folder + ": " + BlindfoldException.reason(e), e);
    }
  }

  private static TensorSpec item(ValueInfoProto value) {
    DataType type =
        Arrays.stream(DataType.values())
            .filter(one -> Protos.elementType(one) == value.getType().getTensorType().getElemType())
            .findAny()
            .orElseThrow();
    return new TensorSpec(type, Part.item(value));
  }

  private static String tritonConfig(GraphSpec spec) {
    return "name: \""
        + spec.servedName()
        + "\"\nplatform: \"onnxruntime_onnx\"\nmax_batch_size: "
        + spec.maxBatch()
        + "\n"
        + tritonTensor(GraphSpec.INPUT, spec.input())
        + tritonTensor(GraphSpec.OUTPUT, spec.output())
        + "instance_group [ { kind: KIND_CPU } ]\n";
  }

  private static String tritonTensor(String name, TensorSpec spec) {
    return name
        + " [ { name: \""
        + name
        + "\" data_type: TYPE_"
        + spec.type()
        + " dims: "
        + Arrays.toString(spec.shape())
        + " } ]\n";
  }
}

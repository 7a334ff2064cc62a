package dev.blindfold.compile;

import ai.onnx.proto.OnnxMl.ModelProto;
import dev.blindfold.compile.linear.LinearLayer;
import dev.blindfold.compile.metadata.Hints;
import dev.blindfold.compile.metadata.Metadata;
import dev.blindfold.compile.onnx.FloatForms;
import dev.blindfold.compile.onnx.OnnxFile;
import dev.blindfold.compile.onnx.Rehearsal;
import dev.blindfold.compile.onnx.SourceModel;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.compile.records.RecordModel;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.runtime.LocalBackend;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user's ONNX file, checked and fitted to one input and one output, whatever that output means.
 */
public final class SourceNetwork implements AutoCloseable {
  private final ModelProto source;
  private final Hints hints;
  private final @Nullable RecordModel records;
  private final FloatForms forms;
  private final LocalBackend original;
  private final TracedGraph whole;
  private final Preprocessing preprocessing;

  /** The file may be damaged, so its graph goes through {@code rehearsal} first. */
  public SourceNetwork(Path file, ImportOptions options, Rehearsal rehearsal, InputKind takes) {
    this.source = OnnxFile.read(file);
    this.hints = options.metadata() ? Metadata.read(file, source) : new Hints();
    ImageInput images = new ImageInput(options, hints);
    this.records = takes.records(source, options, hints).orElse(null);
    this.forms =
        records != null
            ? records.whole(rehearsal)
            : new FloatForms(
                images.sized(source),
                model -> SourceModel.adapt(model, options.size(), options.output(), rehearsal));
    this.original = LocalBackend.unfused(forms.original()::toByteArray);
    this.whole = new TracedGraph(forms.plain());
    this.preprocessing =
        records != null ? Preprocessing.of(records.columns()) : images.preprocessing(whole);
  }

  /** The file's own output for one preprocessed input, from ONNX Runtime. */
  public TensorData run(float[] input) {
    return original.run(
        "the original", TensorData.ofFloats(Shapes.batched(1, preprocessing.shape()), input));
  }

  public Preprocessing preprocessing() {
    return preprocessing;
  }

  public String sha256() {
    return Sha256.of(source.toByteArray());
  }

  /** Of its linear layers, for one input. */
  public long multiplyAdds() {
    return whole.nodes().stream().mapToLong(node -> LinearLayer.multiplyAdds(node, whole)).sum();
  }

  /** For the user: what was taken from the file's metadata. */
  public List<String> notices() {
    return hints.notices();
  }

  String exporter() {
    return (source.getProducerName() + " " + source.getProducerVersion()).strip();
  }

  Hints hints() {
    return hints;
  }

  /** Null for a network of images. */
  @Nullable RecordModel records() {
    return records;
  }

  FloatForms forms() {
    return forms;
  }

  TracedGraph whole() {
    return whole;
  }

  @Override
  public void close() {
    original.close();
  }
}

package dev.blindfold.compile.onnx;

import static java.util.Objects.requireNonNull;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.blindfold.core.BadInputException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads a user's ONNX file into one self-contained model. */
public final class OnnxFile {
  /** A protocol buffer holds less than 2 GiB. */
  private static final long MAX_BYTES = 2_000_000_000;

  private static final String FROM_TORCH =
      "torch.onnx.export(model.eval(), (torch.zeros(1, 3, 224, 224),), \"model.onnx\"), with your"
          + " own input size";
  private static final String FROM_KERAS =
      "keras.saving.load_model(FILE).export(\"model.onnx\", format=\"onnx\")";
  private static final Map<String, String> EXPORTS =
      Map.of(
          "pt",
          FROM_TORCH,
          "pth",
          FROM_TORCH,
          "ckpt",
          FROM_TORCH,
          "safetensors",
          FROM_TORCH,
          "keras",
          FROM_KERAS,
          "h5",
          FROM_KERAS,
          "hdf5",
          FROM_KERAS,
          "tflite",
          "python -m tf2onnx.convert --tflite FILE --output model.onnx");

  private OnnxFile() {}

  /** Reads the model, and any weights that it keeps in side files in its own folder. */
  public static ModelProto read(Path file) {
    String export =
        EXPORTS.get(file.toString().replaceFirst("(?s).*\\.", "").toLowerCase(Locale.ROOT));
    if (export != null) {
      throw new BadInputException(file + " is not ONNX; export it first, in Python: " + export);
    }
    try {
      requireRoom(Files.size(file));
      ModelProto.Builder model = ModelProto.parseFrom(Files.readAllBytes(file)).toBuilder();
      if (model.getGraph().getNodeCount() == 0 || model.getOpsetImportCount() == 0) {
        throw new InvalidProtocolBufferException("no graph");
      }
      new SideFiles(requireNonNull(file.toAbsolutePath().getParent()))
          .inline(model.getGraphBuilder());
      return model.build();
    } catch (InvalidProtocolBufferException e) {
      throw new BadInputException(file + " is not an ONNX model, or is cut short", e);
    } catch (IOException e) {
      throw BadInputException.unreadable(file, e);
    }
  }

  /** Refuses a model for all of its problems at once. */
  public static void refuseIfAny(List<String> problems) {
    if (!problems.isEmpty()) {
      throw refusal(String.join("; ", problems));
    }
  }

  public static BadInputException refusal(String problem) {
    return new BadInputException("the model cannot be imported: " + problem);
  }

  private static void requireRoom(long bytes) throws IOException {
    long limit = Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / 8);
    if (bytes > limit) {
      throw new IOException(
          "it is larger than the "
              + (limit >> 20)
              + " MiB that can be imported with this much memory");
    }
  }

  /** Moves external tensors into the graph, so that ONNX Runtime never opens a path from it. */
  private static final class SideFiles {
    private final Path folder;
    private long total;

    SideFiles(Path folder) {
      this.folder = folder;
    }

    void inline(GraphProto.Builder graph) throws IOException {
      for (TensorProto.Builder tensor : graph.getInitializerBuilderList()) {
        inline(tensor);
      }
      for (NodeProto.Builder node : graph.getNodeBuilderList()) {
        for (AttributeProto.Builder attribute : node.getAttributeBuilderList()) {
          if (attribute.hasT()) {
            inline(attribute.getTBuilder());
          }
          if (attribute.hasG()) {
            inline(attribute.getGBuilder());
          }
        }
      }
    }

    private void inline(TensorProto.Builder tensor) throws IOException {
      if (tensor.getDataLocation() != TensorProto.DataLocation.EXTERNAL) {
        return;
      }
      Map<String, String> where = new HashMap<>();
      tensor.getExternalDataList().forEach(entry -> where.put(entry.getKey(), entry.getValue()));
      String location = where.getOrDefault("location", "");
      try (FileChannel side = FileChannel.open(locate(location))) {
        long offset = Long.parseLong(where.getOrDefault("offset", "0"));
        long length =
            where.containsKey("length")
                ? Long.parseLong(where.get("length"))
                : side.size() - offset;
        if (offset < 0 || length < 0 || length > side.size() - offset) {
          throw new IOException("its side file " + location + " is cut short");
        }
        total += length;
        requireRoom(total);
        byte[] bytes = Channels.newInputStream(side.position(offset)).readNBytes((int) length);
        tensor.setRawData(ByteString.copyFrom(bytes)).clearExternalData().clearDataLocation();
      } catch (NumberFormatException | InvalidPathException e) {
        throw new IOException("its reference to a side file is malformed", e);
      }
    }

    private Path locate(String location) throws IOException {
      Path side = folder.resolve(location).normalize();
      if (!side.startsWith(folder.normalize())
          || (Files.exists(side) && !side.toRealPath().startsWith(folder.toRealPath()))) {
        throw new IOException("its side file " + location + " lies outside its folder");
      }
      if (!Files.isRegularFile(side)) {
        throw new IOException("its weights are in " + location + ", which is not beside it");
      }
      return side;
    }
  }
}

package dev.blindfold.train;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Json;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Shapes;
import dev.blindfold.train.net.Torch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.bytedeco.pytorch.Tensor;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The state of a run after its last whole epoch. The file holds a magic number, the format version,
 * the run's description and the epochs done, then each tensor's floats, then a CRC-32C of it all;
 * numbers are big-endian.
 *
 * @param run describes the data and the settings, which a resumed run must share
 */
record Checkpoint(Path file, JsonNode run) {
  private static final int MAGIC = 0x42464350;
  private static final int FORMAT = 1;

  /** Where the checkpoint for a model folder lies: beside it. */
  static Path beside(Path model) {
    Path folder = model.toAbsolutePath().normalize();
    return folder.resolveSibling(folder.getFileName() + ".checkpoint");
  }

  void save(int epochs, List<Tensor> state) {
    byte[] description = run.toString().getBytes(UTF_8);
    ByteBuffer out =
        ByteBuffer.allocate(
            Math.toIntExact(20 + description.length + Float.BYTES * floatCount(state)));
    out.putInt(MAGIC).putInt(FORMAT).putInt(description.length).put(description).putInt(epochs);
    FloatBuffer floats = out.asFloatBuffer();
    state.forEach(tensor -> floats.put(Torch.floats(tensor)));
    out.putInt(out.capacity() - Integer.BYTES, crc(out.array()));
    SafeFiles.replace(file, out.array());
  }

  /** The description of the run in {@code file}; empty if there is no such file. */
  static JsonNode saved(Path file) {
    try {
      return Files.exists(file) ? description(open(file)) : Json.MAPPER.createObjectNode();
    } catch (IOException | JacksonException e) {
      throw BadInputException.unreadable(file, e);
    }
  }

  private static ByteBuffer open(Path file) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(Files.readAllBytes(file));
    if (in.capacity() < 20
        || in.getInt() != MAGIC
        || in.getInt(in.capacity() - Integer.BYTES) != crc(in.array())) {
      throw new IOException("it is damaged; remove it to start again");
    }
    if (in.getInt() != FORMAT) {
      throw new IOException("a newer Blindfold wrote it");
    }
    return in;
  }

  private static JsonNode description(ByteBuffer in) {
    byte[] description = new byte[in.getInt()];
    in.get(description);
    return Json.MAPPER.readTree(description);
  }

  /** Fills {@code state} and returns the epochs done. */
  int restore(List<Tensor> state) {
    try {
      ByteBuffer in = open(file);
      requireSameRun(description(in));
      int epochs = in.getInt();
      FloatBuffer floats = in.asFloatBuffer();
      if (floats.remaining() - 1 != floatCount(state)) {
        throw new IOException("it holds a network of another size");
      }
      for (Tensor tensor : state) {
        float[] values = new float[(int) tensor.numel()];
        floats.get(values);
        Torch.inference(() -> tensor.copy_(Torch.tensor(Shapes.ints(tensor.shape()), values)));
      }
      return epochs;
    } catch (IOException | JacksonException e) {
      throw BadInputException.unreadable(file, e);
    }
  }

  void delete() {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw new BlindfoldException(
          "the model is written, but "
              + file
              + " cannot be removed: "
              + BlindfoldException.reason(e),
          e);
    }
  }

  private void requireSameRun(JsonNode saved) {
    for (Map.Entry<String, JsonNode> setting : saved.properties()) {
      String now = run.path(setting.getKey()).asString("");
      if (!setting.getValue().asString("").equals(now)) {
        throw new BadInputException(
            file
                + " is from a run whose "
                + setting.getKey()
                + " was "
                + setting.getValue().asString("")
                + ", not "
                + now
                + "; resume with the same data and settings");
      }
    }
  }

  private static long floatCount(List<Tensor> state) {
    return state.stream().mapToLong(Tensor::numel).sum();
  }

  private static int crc(byte[] file) {
    CRC32C crc = new CRC32C();
    crc.update(file, 0, file.length - Integer.BYTES);
    return (int) crc.getValue();
  }
}

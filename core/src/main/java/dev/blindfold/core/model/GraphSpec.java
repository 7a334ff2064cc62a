package dev.blindfold.core.model;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.TensorSpec;

/**
 * One server graph. Its input is called {@value #INPUT} and its output {@value #OUTPUT}.
 *
 * @param name its name within the model
 * @param sha256 of its ONNX file
 */
public record GraphSpec(String name, String sha256, TensorSpec input, TensorSpec output) {
  public static final String INPUT = "input";
  public static final String OUTPUT = "output";

  /** The name of an {@code mpc} model's program, which a device queries as it would a graph. */
  public static final String PROGRAM = "mpc";

  /** The most items in one request. */
  public static final int MAX_BATCH = 1024;

  /** The most tensor bytes in a request or a reply of more than one item. */
  public static final int MAX_BYTES = 16 << 20;

  public GraphSpec {
    // The name goes into paths, URLs and JSON as it is.
    BadInputException.requireSound(
        name.matches("[\\w-]{1,64}")
            && sha256.matches("[0-9a-f]{64}")
            && input.bytes() > 0
            && output.bytes() > 0,
        "a graph has a bad name, checksum or shape");
  }

  /**
   * Its name on a server. The checksum is part of it, so a host that holds another model cannot
   * answer by mistake.
   */
  public String servedName() {
    return name + "-" + sha256.substring(0, 16);
  }

  /** The most items that one request for this graph may hold. */
  public int maxBatch() {
    return Math.clamp(MAX_BYTES / Math.max(input.bytes(), output.bytes()), 1, MAX_BATCH);
  }

  /** Its file within {@code server/}; for ONNX, in Triton's repository layout. */
  public String path() {
    return name.equals(PROGRAM) ? "program.json" : servedName() + "/1/model.onnx";
  }
}

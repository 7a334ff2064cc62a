package dev.blindfold.core.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Json;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.GraphSpec;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;

/**
 * An inference request or reply with one tensor.
 *
 * @param header the JSON part
 */
public record InferMessage(JsonNode header, TensorData tensor) {
  /** The HTTP header that gives the length of the JSON part of a binary body. */
  public static final String HEADER_LENGTH = "Inference-Header-Content-Length";

  /** The most bytes of JSON in front of a binary tensor. */
  public static final int MAX_HEADER = 16 << 10;

  /** The JSON part of a request whose tensor follows in binary and whose reply should too. */
  public static byte[] binaryRequest(TensorData input) {
    return binaryRequest("{", input);
  }

  /** The same with an {@link #idText}, which the reply must echo. */
  public static byte[] binaryRequest(TensorData input, String id) {
    return binaryRequest("{\"id\":\"" + id + "\",", input);
  }

  /** An id as it travels; all have one length. */
  public static String idText(long id) {
    return HexFormat.of().toHexDigits(id);
  }

  private static byte[] binaryRequest(String start, TensorData input) {
    return (start
            + "\"inputs\":["
            + describe(GraphSpec.INPUT, input)
            + "],\"parameters\":{\"binary_data_output\":true}}")
        .getBytes(UTF_8);
  }

  /** The JSON part of the reply to this request, behind which the tensor follows in binary. */
  public byte[] binaryReply(String model, TensorData output) {
    return (replyStart(model) + describe(GraphSpec.OUTPUT, output) + "]}").getBytes(UTF_8);
  }

  /** Writes the whole reply to this request as JSON, and closes {@code out}. */
  public void writeJsonReply(String model, TensorData output, OutputStream out) throws IOException {
    try (JsonGenerator json = Json.MAPPER.createGenerator(out)) {
      json.writeRaw(replyStart(model) + "{" + outline(GraphSpec.OUTPUT, output) + ",\"data\":");
      json.writePOJO(output.type() == DataType.FP32 ? output.floats() : output.ints());
      json.writeRaw("}]}");
    }
  }

  private String replyStart(String model) {
    JsonNode id = header.path("id");
    return "{\"model_name\":\""
        + model
        + "\",\"model_version\":\"1\","
        + (id.isString() ? "\"id\":" + id + "," : "")
        + "\"outputs\":[";
  }

  /** Whether this request asks for its output in binary. The output's own setting wins. */
  public boolean wantsBinary() {
    boolean fallback = header.path("parameters").path("binary_data_output").asBoolean(false);
    return header
        .path("outputs")
        .path(0)
        .path("parameters")
        .path("binary_data")
        .asBoolean(fallback);
  }

  /**
   * Reads a request. Nothing is allocated for what a header merely claims.
   *
   * @param body in an array
   * @param headerLength the value of {@value #HEADER_LENGTH}, if it was sent
   * @param admit sees the tensor's type and shape before it is read, and may refuse them
   */
  public static InferMessage parseRequest(
      ByteBuffer body, @Nullable String headerLength, BiConsumer<DataType, int[]> admit) {
    InferMessage request = parse(body, headerLength, "inputs", GraphSpec.INPUT, admit);
    for (JsonNode output : request.header.path("outputs")) {
      if (!GraphSpec.OUTPUT.equals(output.path("name").stringValue(null))) {
        throw new BadInputException("the only output is called " + GraphSpec.OUTPUT);
      }
      if (output.path("parameters").has("classification")
          || output.path("parameters").has("shared_memory_region")) {
        throw new BadInputException("the only extension is binary_tensor_data");
      }
    }
    return request;
  }

  /** Reads a reply, as {@link #parseRequest} reads a request. */
  public static InferMessage parseReply(ByteBuffer body, @Nullable String headerLength) {
    return parse(body, headerLength, "outputs", GraphSpec.OUTPUT, (type, shape) -> {});
  }

  private static InferMessage parse(
      ByteBuffer body,
      @Nullable String headerLength,
      String list,
      String name,
      BiConsumer<DataType, int[]> admit) {
    int length = headerLength == null ? body.limit() : length(headerLength, body.limit());
    JsonBody json = new JsonBody(body.array(), body.arrayOffset(), length);
    JsonNode header = json.outline();
    JsonNode tensor = header.path(list).path(0);
    if (header.path(list).size() != 1 || !name.equals(tensor.path("name").stringValue(null))) {
      throw new BadInputException(list + " must hold one tensor, called " + name);
    }
    DataType type =
        switch (tensor.path("datatype").asString("")) {
          case "FP32" -> DataType.FP32;
          case "INT32" -> DataType.INT32;
          case "INT8" -> DataType.INT8;
          default -> throw new BadInputException("datatype must be FP32, INT32 or INT8");
        };
    int[] shape = shape(tensor.path("shape"));
    admit.accept(type, shape);
    JsonNode binarySize = tensor.path("parameters").path("binary_data_size");
    int rest = body.limit() - length;
    if (binarySize.asLong(0) != rest) {
      throw new BadInputException(
          "binary_data_size is "
              + binarySize.asLong(0)
              + ", but "
              + rest
              + " bytes follow the JSON");
    }
    return new InferMessage(
        header,
        binarySize.isMissingNode()
            ? json.tensor(tensor.path("data"), type, shape)
            : new TensorData(type, shape, body.slice(length, rest)));
  }

  private static int length(String text, int body) {
    try {
      int length = Integer.parseInt(text);
      if (length >= 0 && length <= body) {
        return length == 0 ? body : length;
      }
    } catch (NumberFormatException e) {
      throw new BadInputException(HEADER_LENGTH + " is not a length", e);
    }
    throw new BadInputException(HEADER_LENGTH + " lies outside the body");
  }

  private static int[] shape(JsonNode json) {
    if (!json.isArray() || json.isEmpty() || json.size() > 8) {
      throw new BadInputException("shape must be a list of 1 to 8 whole numbers");
    }
    int[] shape = new int[json.size()];
    for (int i = 0; i < shape.length; i++) {
      if (!json.get(i).isInt()) {
        throw new BadInputException("shape must be a list of 32-bit whole numbers");
      }
      shape[i] = json.get(i).intValue();
    }
    return shape;
  }

  private static String describe(String name, TensorData tensor) {
    return "{"
        + outline(name, tensor)
        + ",\"parameters\":{\"binary_data_size\":"
        + tensor.bytes().remaining()
        + "}}";
  }

  private static String outline(String name, TensorData tensor) {
    return "\"name\":\""
        + name
        + "\",\"datatype\":\""
        + tensor.type()
        + "\",\"shape\":"
        + Arrays.toString(tensor.shape());
  }
}

package dev.blindfold.core.wire;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The JSON part of a message. A tree of a tensor's numbers would take thirty times their text, so
 * the tree has only the rest, and in place of each {@code data} its position.
 */
final class JsonBody {
  private static final int MAX_NODES = 1_000;
  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(16)
                  .maxStringLength(4096)
                  .maxNameLength(256)
                  .build())
          .build();

  private final byte[] body;
  private final int offset;
  private final int length;
  private int nodes;

  JsonBody(byte[] body, int offset, int length) {
    this.body = body;
    this.offset = offset;
    this.length = length;
  }

  JsonNode outline() {
    try (JsonParser parser =
        PARSERS.createParser(ObjectReadContext.empty(), body, offset, length)) {
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        JsonNode root = node(parser);
        if (parser.nextToken() == null) {
          return root;
        }
      }
      throw new IOException();
    } catch (IOException | JacksonException e) {
      // The parser's own message would quote the payload.
      throw new BadInputException("the body does not start with one valid JSON object", e);
    }
  }

  private JsonNode node(JsonParser parser) {
    if (++nodes > MAX_NODES) {
      throw new BadInputException(
          "the JSON has more than " + MAX_NODES + " values besides its data");
    }
    JsonNodeFactory make = JsonNodeFactory.instance;
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = make.objectNode();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
          boolean isList = parser.nextToken() == JsonToken.START_ARRAY;
          if (name.equals("data")) {
            object.put(name, isList ? parser.currentTokenLocation().getByteOffset() : -1);
            parser.skipChildren();
            nodes++;
          } else {
            object.set(name, node(parser));
          }
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = make.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(node(parser));
        }
        yield array;
      }
      case VALUE_STRING -> make.stringNode(parser.getString());
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.INT
              ? make.numberNode(parser.getIntValue())
              : make.numberNode(parser.getDoubleValue());
      case VALUE_NUMBER_FLOAT -> make.numberNode(parser.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> make.booleanNode(parser.getBooleanValue());
      default -> make.nullNode();
    };
  }

  /**
   * Reads the numbers at the position that the outline gave. The protocol allows them flat or
   * nested.
   */
  TensorData tensor(JsonNode position, DataType type, int[] shape) {
    int from = position.asInt(-1);
    if (from < 0 || Shapes.size(shape) > (length - from) / 2) {
      throw wrongCount(shape);
    }
    TensorData tensor = TensorData.allocate(type, shape);
    ByteBuffer out = tensor.bytes();
    try (JsonParser parser =
        PARSERS.createParser(ObjectReadContext.empty(), body, offset + from, length - from)) {
      do {
        JsonToken token = parser.nextToken();
        if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
          if (!out.hasRemaining()) {
            throw wrongCount(shape);
          }
          put(parser, type, out);
        }
      } while (!parser.streamReadContext().inRoot());
    } catch (IOException | JacksonException e) {
      throw new BadInputException("data must be a list of " + type + " numbers", e);
    }
    if (out.hasRemaining()) {
      throw wrongCount(shape);
    }
    return tensor;
  }

  private static void put(JsonParser number, DataType type, ByteBuffer out) throws IOException {
    boolean whole = number.currentToken() == JsonToken.VALUE_NUMBER_INT;
    if (type == DataType.FP32) {
      out.putFloat(number.getFloatValue());
    } else if (whole && type == DataType.INT32) {
      out.putInt(number.getIntValue());
    } else if (whole && number.getIntValue() == (byte) number.getIntValue()) {
      out.put((byte) number.getIntValue());
    } else {
      throw new IOException();
    }
  }

  private static BadInputException wrongCount(int[] shape) {
    return new BadInputException(
        "data must hold " + Shapes.size(shape) + " numbers for shape " + Arrays.toString(shape));
  }
}

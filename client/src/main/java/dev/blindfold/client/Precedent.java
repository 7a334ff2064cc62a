package dev.blindfold.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.wire.InferMessage;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An exchange for one graph, without its tensors. The next one usually differs from it only in its
 * id, and then needs no formatting or parsing, which would be a quarter of a small layer's cost.
 */
final class Precedent {
  private final DataType inputType;
  private final int[] inputShape;
  private final Template request;
  private final ResponseReader.Head head;
  private final Template replyJson;
  private final DataType outputType;
  private final int[] outputShape;
  private final int bodyLength;

  /** Bytes with an id in them. */
  private record Template(byte[] bytes, int idAt) {
    static Template of(byte[] bytes, String id) {
      return new Template(bytes, new String(bytes, ISO_8859_1).lastIndexOf(id));
    }

    byte[] with(String id) {
      byte[] copy = bytes.clone();
      System.arraycopy(id.getBytes(ISO_8859_1), 0, copy, idAt, id.length());
      return copy;
    }
  }

  private Precedent(
      TensorData input,
      Template request,
      HttpConnection.Reply reply,
      Template json,
      TensorData output) {
    this.inputType = input.type();
    this.inputShape = input.shape();
    this.request = request;
    this.head = reply.head();
    this.replyJson = json;
    this.outputType = output.type();
    this.outputShape = output.shape();
    this.bodyLength = reply.body().remaining();
  }

  /** Null unless the reply, which has been parsed, has a binary tensor and spells out the id. */
  static @Nullable Precedent of(
      TensorData input, byte[] request, String id, HttpConnection.Reply reply, TensorData output) {
    int length = reply.body().remaining() - output.bytes().remaining();
    if (length <= 0
        || !Integer.toString(length).equals(reply.head().field(InferMessage.HEADER_LENGTH))) {
      return null;
    }
    byte[] json = new byte[length];
    reply.body().get(0, json);
    Template echo = Template.of(json, id);
    return echo.idAt < 0
        ? null
        : new Precedent(input, Template.of(request, id), reply, echo, output);
  }

  boolean fits(TensorData input) {
    return input.type() == inputType && Arrays.equals(input.shape(), inputShape);
  }

  /** A request that {@link #fits}, up to its tensor's bytes. */
  byte[] request(String id) {
    return request.with(id);
  }

  ResponseReader.Head head() {
    return head;
  }

  /** The reply's tensor if all else is as before, with this id; otherwise null. */
  @Nullable TensorData output(HttpConnection.Reply reply, String id) {
    ByteBuffer body = reply.body();
    byte[] json = replyJson.with(id);
    int from = body.arrayOffset();
    return Arrays.equals(reply.head().bytes(), head.bytes())
            && head.bytes().length > 0
            && body.remaining() == bodyLength
            && Arrays.equals(body.array(), from, from + json.length, json, 0, json.length)
        ? new TensorData(outputType, outputShape, body.slice(json.length, bodyLength - json.length))
        : null;
  }
}

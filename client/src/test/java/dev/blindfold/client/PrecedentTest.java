package dev.blindfold.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.TensorData;
import dev.blindfold.core.wire.InferMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/** The short cut takes only a reply that parsing would have read in the same way. */
class PrecedentTest {
  private static final Endpoint SERVER = Endpoint.parse("http://127.0.0.1:8000");
  private static final TensorData INPUT = TensorData.ofInts(new int[] {1, 2}, new int[] {5, 6});
  private static final String FIRST = InferMessage.idText(1);
  private static final String SECOND = InferMessage.idText(2);

  private static byte[] response(String id, int value) {
    String json =
        """
        {"id":"%s","outputs":[{"name":"output","datatype":"INT32","shape":[1,1],\
        "parameters":{"binary_data_size":4}}]}\
        """
            .formatted(id);
    byte[] start =
        "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n%s: %d\r\n\r\n%s"
            .formatted(json.length() + 4, InferMessage.HEADER_LENGTH, json.length(), json)
            .getBytes(UTF_8);
    return ByteBuffer.allocate(start.length + 4)
        .put(start)
        .putInt(Integer.reverseBytes(value))
        .array();
  }

  private static HttpConnection.Reply read(byte[] response, ResponseReader.Head likely)
      throws IOException {
    ResponseReader in = new ResponseReader(new ByteArrayInputStream(response));
    ResponseReader.Head head = in.head(likely);
    return new HttpConnection.Reply(head, in.body(head, 1000, new byte[0]), true, 0, 0);
  }

  private static Precedent precedent() throws IOException {
    HttpConnection.Reply reply = read(response(FIRST, 7), null);
    return Precedent.of(
        INPUT,
        HttpConnection.start(SERVER, "/infer", INPUT, FIRST),
        FIRST,
        reply,
        InferMessage.parseReply(reply.body(), reply.headerLength()).tensor());
  }

  @Test
  void theNextExchangeHasItsOwnIdAndTensor() throws IOException {
    Precedent like = precedent();
    assertThat(like.request(SECOND))
        .isEqualTo(HttpConnection.start(SERVER, "/infer", INPUT, SECOND));
    assertThat(like.output(read(response(SECOND, 9), like.head()), SECOND).ints())
        .containsExactly(9);
    assertThat(like.output(read(response(FIRST, 9), like.head()), SECOND)).isNull();
    assertThat(like.fits(TensorData.ofInts(new int[] {2, 1}, new int[2]))).isFalse();
  }

  @Test
  void aChangeToAnyByteBeforeTheTensorIsLeftToTheParser() throws IOException {
    Precedent like = precedent();
    for (int at = 0; at < response(SECOND, 9).length - 4; at++) {
      byte[] changed = response(SECOND, 9);
      changed[at] ^= 1;
      HttpConnection.Reply reply;
      try {
        reply = read(changed, like.head());
      } catch (IOException refused) {
        continue;
      }
      assertThat(like.output(reply, SECOND)).as("byte %d", at).isNull();
    }
  }
}

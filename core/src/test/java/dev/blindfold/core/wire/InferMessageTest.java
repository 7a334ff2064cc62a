package dev.blindfold.core.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.TensorData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferMessageTest {
  private static final TensorData TENSOR =
      TensorData.ofInts(new int[] {2, 2}, new int[] {1, -2, 3, Integer.MIN_VALUE});
  private static final byte[] JSON = InferMessage.binaryRequest(TENSOR);

  private static byte[] request() {
    return ByteBuffer.allocate(JSON.length + 16).put(JSON).put(TENSOR.bytes()).array();
  }

  private static InferMessage json(String shape, String data) {
    return InferMessage.parseRequest(
        ByteBuffer.wrap(
            ("{\"id\":\"7\",\"inputs\":[{\"name\":\"input\",\"datatype\":\"INT32\",\"shape\":"
                    + shape
                    + ",\"data\":"
                    + data
                    + "}]}")
                .getBytes(UTF_8)),
        null,
        (type, claimed) -> {});
  }

  @Test
  void binaryRoundTrips() {
    InferMessage message =
        InferMessage.parseRequest(
            ByteBuffer.wrap(request()), Integer.toString(JSON.length), (type, claimed) -> {});
    assertThat(message.tensor().ints()).isEqualTo(TENSOR.ints());
    assertThat(message.wantsBinary()).isTrue();
  }

  @Test
  void jsonDataMayBeNestedAndIsAnsweredInJson() throws IOException {
    InferMessage message = json("[2,2]", "[[1,-2],[3,-2147483648]]");
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    message.writeJsonReply("m", message.tensor(), written);
    InferMessage reply = InferMessage.parseReply(ByteBuffer.wrap(written.toByteArray()), null);
    assertThat(reply.tensor().ints()).isEqualTo(TENSOR.ints());
    assertThat(reply.header().path("id").asString()).isEqualTo("7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[2]|[1]",
        "[1]|[1,2]",
        "[1]|[1.5]",
        "[-1]|[]",
        "[40000,40000]|[1]",
        "[65536,65536]|[]",
        "[1]|null"
      })
  void dataThatDoesNotFitIsRefused(String shape, String data) {
    assertThatThrownBy(() -> json(shape, data)).isInstanceOf(BadInputException.class);
  }

  @Property(tries = 2000, seed = "1")
  void aMutatedRequestParsesOrIsRefused(
      @ForAll @IntRange(max = 140) int position,
      @ForAll byte value,
      @ForAll @IntRange(min = -2, max = 2) int slip) {
    byte[] body = request();
    body[position] = value;
    Throwable failure =
        catchThrowable(() ->
            InferMessage.parseRequest(
                ByteBuffer.wrap(body),
                Integer.toString(JSON.length + slip),
                (type, claimed) -> {}));
    assertThat(failure == null || failure instanceof BadInputException).as("%s", failure).isTrue();
  }
}

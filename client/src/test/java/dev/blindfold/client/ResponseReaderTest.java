package dev.blindfold.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResponseReaderTest {
  /** Gives a few bytes at a time, as a network may. */
  private static ResponseReader reader(String text, int step) {
    return new ResponseReader(
        new ByteArrayInputStream(text.replace("|", "\r\n").getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] bytes, int offset, int length) {
            return super.read(bytes, offset, Math.min(step, length));
          }

          @Override
          public int readNBytes(byte[] bytes, int offset, int length) {
            return Math.max(0, super.read(bytes, offset, length));
          }
        });
  }

  private static String body(ResponseReader in) throws IOException {
    return UTF_8.decode(in.body(in.head(), 8, new byte[0])).toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "HTTP/1.1 200 OK|Content-Length: 5||hello#true",
        "|HTTP/1.1 103|Link: x||HTTP/1.1 200|content-LENGTH:5|Content-Length: 5|X: a|"
            + " b||hello#true",
        "HTTP/1.1 200 OK|Transfer-Encoding: Chunked||2;x=y|he|3|llo|0|Trailer: z||#true",
        "HTTP/1.1 200 OK|Transfer-Encoding: chunked|Content-Length: 1||5|hello|0||#false",
        "HTTP/1.1 200 OK|Connection: x, Close|Content-Length: 5||hello#false",
        "HTTP/1.0 200 OK|Content-Length: 5||hello#false",
        "HTTP/1.1 200 OK||hello#false"
      })
  void everyFramingGivesTheBodyAndNoMore(String text, boolean persistent) throws IOException {
    for (int step : new int[] {1, 7, 1000}) {
      ResponseReader in = reader(persistent ? text + text : text, step);
      assertThat(body(in)).isEqualTo("hello");
      assertThat(persistent ? body(in) : "hello").isEqualTo("hello");
      assertThat(in.hasUnread()).isFalse();
      assertThat(reader(text, step).head().persistent()).isEqualTo(persistent);
    }
    for (int cut = 0; persistent && cut < text.length(); cut++) {
      ResponseReader in = reader(text.substring(0, cut), 1000);
      assertThatThrownBy(() -> body(in)).hasMessage("it closed the connection");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SSH-2.0|",
        "HTTP/1.1 200|no colon||",
        "HTTP/1.1 200|Content-Length: 1|Content-Length: 2||ab",
        "HTTP/1.1 200|Content-Length: -1||",
        "HTTP/1.1 200|Transfer-Encoding: gzip||",
        "HTTP/1.1 200|Transfer-Encoding: chunked||1|ab|0||"
      })
  void whatIsNotHttpIsRefused(String text) {
    assertThatThrownBy(() -> body(reader(text, 1000))).isInstanceOf(ResponseReader.Malformed.class);
  }

  @Test
  void nothingIsAllocatedForWhatIsMerelyClaimed() throws IOException {
    assertThat(body(reader("HTTP/1.1 200|Content-Length: 99999999999||0123456789", 1000)))
        .hasSize(9);
    assertThat(
            body(
                reader(
                    "HTTP/1.1 200|Transfer-Encoding: chunked||7fffffffffffffff|0123456789", 1000)))
        .hasSize(9);
    assertThatThrownBy(() -> reader("x".repeat(10_000), 1000).head())
        .isInstanceOf(ResponseReader.Malformed.class);
  }
}

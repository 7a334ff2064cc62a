package dev.blindfold.client;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads HTTP/1.1 responses (RFC 9112) from one connection. A library for this would be a fifth of a
 * pure-Java client's size, and much of a small query's time.
 */
final class ResponseReader {
  private static final int MAX_LINE = 8192;
  private static final int MAX_FIELDS = 100;
  private static final Pattern STATUS = Pattern.compile("HTTP/1\\.\\d [1-9]\\d\\d( .*)?");

  private final InputStream in;
  private final byte[] buffer = new byte[MAX_LINE];
  private int position;
  private int limit;
  private long received;

  /** What came is not HTTP. */
  static final class Malformed extends IOException {}

  /**
   * A response without its body.
   *
   * @param fields by their names in lower case; repeats are joined by commas
   * @param bytes as they came, or none if they came in pieces
   */
  record Head(int status, boolean persistent, Map<String, String> fields, byte[] bytes) {
    @Nullable String field(String name) {
      return fields.get(name.toLowerCase(Locale.ROOT));
    }
  }

  ResponseReader(InputStream in) {
    this.in = in;
  }

  long received() {
    return received;
  }

  boolean hasUnread() {
    return position < limit;
  }

  /**
   * The next final response's; any number of interim ones may come first. After 101, what follows
   * is not HTTP.
   */
  Head head() throws IOException {
    return head(null);
  }

  /** The same, which needs no parsing if it is {@code likely} byte for byte. */
  Head head(@Nullable Head likely) throws IOException {
    if (!hasUnread() && !fill()) {
      throw closed();
    }
    int from = position;
    int length = likely == null ? 0 : likely.bytes.length;
    if (likely != null
        && length > 0
        && length <= limit - from
        && Arrays.equals(buffer, from, from + length, likely.bytes, 0, length)) {
      position += length;
      return likely;
    }
    long before = received;
    while (true) {
      String line = line();
      if (line.isEmpty()) {
        continue;
      }
      if (!STATUS.matcher(line).matches()) {
        throw new Malformed();
      }
      int status = Integer.parseInt(line, 9, 12, 10);
      Map<String, String> fields = fields();
      if (status >= 200 || status == 101) {
        String options = fields.getOrDefault("connection", "").toLowerCase(Locale.ROOT);
        // With both fields, or with neither, only the end of the connection is sure to end the
        // body.
        boolean framed =
            fields.containsKey("content-length") != fields.containsKey("transfer-encoding");
        return new Head(
            status,
            framed
                && !options.contains("close")
                && (line.charAt(7) != '0' || options.contains("keep-alive")),
            fields,
            received == before ? Arrays.copyOfRange(buffer, from, position) : new byte[0]);
      }
    }
  }

  private Map<String, String> fields() throws IOException {
    Map<String, String> fields = new HashMap<>();
    String name = null;
    int count = 0;
    for (String line = line(); !line.isEmpty(); line = line()) {
      boolean folded = name != null && (line.charAt(0) == ' ' || line.charAt(0) == '\t');
      int colon = folded ? -1 : line.indexOf(':');
      if (++count > MAX_FIELDS || (!folded && colon < 1)) {
        throw new Malformed();
      }
      name =
          name != null && folded ? name : line.substring(0, colon).strip().toLowerCase(Locale.ROOT);
      String value = line.substring(colon + 1).strip();
      String before = fields.get(name);
      fields.put(name, before == null ? value : (before + (folded ? " " : ", ") + value).strip());
    }
    return fields;
  }

  /**
   * The body, by section 6.3. If it is longer than {@code most}, reading stops one byte beyond
   * that.
   *
   * @param space where it goes, if it fits
   */
  ByteBuffer body(Head head, int most, byte[] space) throws IOException {
    String coding = head.fields.get("transfer-encoding");
    String length = head.fields.get("content-length");
    if (head.status < 200 || head.status == 204 || head.status == 304) {
      return ByteBuffer.allocate(0);
    }
    if (coding != null && !coding.equalsIgnoreCase("chunked")) {
      throw new Malformed();
    }
    if (coding == null && length != null) {
      int size = (int) Math.min(most + 1L, contentLength(length));
      return ByteBuffer.wrap(
          readFully(size <= space.length ? space : new byte[size], size), 0, size);
    }
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    if (coding == null) {
      while (body.size() <= most && (hasUnread() || fill())) {
        body.write(buffer, position, limit - position);
        position = limit;
      }
    } else {
      readChunks(body, most);
    }
    return ByteBuffer.wrap(body.toByteArray());
  }

  private void readChunks(ByteArrayOutputStream body, int most) throws IOException {
    for (long size; (size = number(line().split(";", 2)[0].strip(), 16)) > 0; ) {
      int wanted = (int) Math.min(size, most + 1L - body.size());
      body.writeBytes(readFully(new byte[wanted], wanted));
      if (body.size() > most) {
        return;
      }
      if (!line().isEmpty()) {
        throw new Malformed();
      }
    }
    fields();
  }

  /** Repeats are allowed if they agree. */
  private static long contentLength(String field) throws Malformed {
    if (field.indexOf(',') < 0) {
      return number(field, 10);
    }
    String[] all = field.split(",", -1);
    for (String one : all) {
      if (!one.strip().equals(all[0])) {
        throw new Malformed();
      }
    }
    return number(all[0], 10);
  }

  private static long number(String digits, int radix) throws Malformed {
    try {
      if (!digits.startsWith("+") && !digits.startsWith("-")) {
        return Long.parseLong(digits, radix);
      }
    } catch (NumberFormatException e) {
      // Refused below.
    }
    throw new Malformed();
  }

  private byte[] readFully(byte[] out, int size) throws IOException {
    int kept = Math.min(size, limit - position);
    System.arraycopy(buffer, position, out, 0, kept);
    position += kept;
    if (in.readNBytes(out, kept, size - kept) < size - kept) {
      throw closed();
    }
    received += size - kept;
    return out;
  }

  private String line() throws IOException {
    for (int length = 0; ; length++) {
      if (length == MAX_LINE) {
        throw new Malformed();
      }
      if (position + length == limit && !fill()) {
        throw closed();
      }
      if (buffer[position + length] == '\n') {
        String line =
            new String(
                buffer,
                position,
                length > 0 && buffer[position + length - 1] == '\r' ? length - 1 : length,
                StandardCharsets.ISO_8859_1);
        position += length + 1;
        return line;
      }
    }
  }

  /** Whether more has come, behind what is still unread. */
  private boolean fill() throws IOException {
    System.arraycopy(buffer, position, buffer, 0, limit - position);
    limit -= position;
    position = 0;
    int count = Math.max(0, in.read(buffer, limit, buffer.length - limit));
    limit += count;
    received += count;
    return count > 0;
  }

  private static IOException closed() {
    return new IOException("it closed the connection");
  }
}

package dev.blindfold.device;

import java.io.PrintWriter;
import java.util.HexFormat;

/**
 * Writes each character that could steer a terminal as its Unicode escape, whatever a command
 * prints. JSON reads that back as the same character.
 */
final class TerminalWriter extends PrintWriter {
  TerminalWriter(PrintWriter terminal) {
    super(terminal, true);
  }

  @Override
  public void write(String text, int offset, int length) {
    int end = offset + length;
    int plain = offset;
    for (int at = offset; at < end; at++) {
      char c = text.charAt(at);
      // A CSV record's two last characters may come apart.
      boolean layout =
          c == '\n' || c == '\t' || (c == '\r' && (at + 1 == end || text.charAt(at + 1) == '\n'));
      if (Text.isControl(c) && !layout) {
        super.write(text, plain, at - plain);
        super.write("\\u" + HexFormat.of().toHexDigits(c), 0, 6);
        plain = at + 1;
      }
    }
    super.write(text, plain, end - plain);
  }

  @Override
  public void write(char[] text, int offset, int length) {
    write(new String(text, offset, length));
  }

  @Override
  public void write(int c) {
    write(String.valueOf((char) c));
  }
}

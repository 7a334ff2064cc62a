package dev.blindfold.device;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** Numbers and users' words, as a terminal should show them. */
public final class Text {
  private Text() {}

  /** Keeps a name from starting a new line or steering the terminal. */
  public static String safe(Object text) {
    char[] shown = text.toString().toCharArray();
    for (int i = 0; i < shown.length; i++) {
      if (isControl(shown[i])) {
        shown[i] = '?';
      }
    }
    return new String(shown);
  }

  /** C0 and C1 controls, line separators, and the marks that turn the direction of text. */
  static boolean isControl(char c) {
    return Character.isISOControl(c)
        || c == 0x061c
        || c == 0x200e
        || c == 0x200f
        || (c >= 0x2028 && c <= 0x202e)
        || (c >= 0x2066 && c <= 0x2069);
  }

  public static String percent(double share) {
    return String.format(Locale.ROOT, "%.2f%%", 100 * share);
  }

  public static String millis(double millis) {
    return String.format(Locale.ROOT, millis < 10 ? "%.2f ms" : "%,.0f ms", millis);
  }

  public static String bytes(double bytes) {
    return bytes < 1e3
        ? Math.round(bytes) + " B"
        : bytes < 1e6
            ? String.format(Locale.ROOT, "%.1f kB", bytes / 1e3)
            : String.format(Locale.ROOT, "%.2f MB", bytes / 1e6);
  }

  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Prints rows with their columns lined up. */
  public static void table(PrintWriter out, List<List<String>> rows) {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        line.append(safe(row.get(i))).append(" ".repeat(widths[i] - row.get(i).length() + 2));
      }
      out.println(line.toString().stripTrailing());
    }
  }
}

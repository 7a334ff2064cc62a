package dev.blindfold.core.table;

import dev.blindfold.core.ClassNames;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What a cell's text says, however it is spelt. */
public final class Cells {

  /** What spreadsheets, databases, R and pandas write for a value that they lack. */
  private static final Set<String> MISSING =
      Set.of(
          "?", "n/a", "#n/a", "#na", "n.a.", "<na>", "nan", "-nan", "null", "\\n", "#value!",
          "#ref!", "#div/0!", "#num!", "#null!");

  /** These mean nothing else among numbers, but may be a word or a sign among words. */
  private static final Set<String> NO_NUMBER =
      Set.of("na", "none", "missing", ".", "-", "--", "\u2013", "\u2014");

  private static final int LONGEST_MARK = 7;
  private static final Pattern NUMERIC =
      Pattern.compile("[+\u2212-]?[.,]?\\d([\\d.,]|[ '\u2019\u202f](?=\\d{3}))*+([eE][+-]?\\d+)?");
  private static final Pattern ZERO_DECIMALS = Pattern.compile("^(-?\\d+)[.,]0+$");
  private static final Pattern LEADING_ZEROS = Pattern.compile("^\\+?0*(\\d+)$");
  private static final Pattern SPACES = Pattern.compile("\\s+");

  /** What comes along when a word is pasted from a terminal, a page or a sentence. */
  private static final Pattern DEBRIS =
      Pattern.compile(
          "\\e\\[[\\d;]*m|[\\p{Cc}\\p{Cf}]|</?(b|i|em|strong|span|br)\\b[^>]*>|&nbsp;|\\.$");

  private static final Pattern EMPHASIS = Pattern.compile("^(\\*+|[\"'`])(.+)\\1$");

  private Cells() {}

  /** Whether a cell is empty, or has a mark such as NA in place of a value. */
  public static boolean isMissing(String cell) {
    if (cell.isEmpty() || cell.equals("NA")) {
      return true;
    }
    // Only a mark that begins with n begins with a letter, and none with a digit.
    char first = cell.charAt(0);
    return cell.length() <= LONGEST_MARK
        && (first == 'n' || first == 'N' || !Character.isLetterOrDigit(first))
        && MISSING.contains(cell.toLowerCase(Locale.ROOT));
  }

  /** As {@link #isMissing}, for a cell in a column of numbers. */
  public static boolean isMissingNumber(String cell) {
    return isMissing(cell)
        || (cell.length() <= LONGEST_MARK && NO_NUMBER.contains(cell.toLowerCase(Locale.ROOT)));
  }

  public static boolean looksNumeric(String cell) {
    return !cell.isEmpty()
        && !Character.isLetter(cell.charAt(0))
        && (isPlainNumber(cell, '.') || NUMERIC.matcher(cell).matches());
  }

  /** Whether a cell is as most are, such as 12 or -0.5, and so needs no pattern. */
  static boolean isPlainNumber(String cell, char point) {
    int start = cell.startsWith("-") ? 1 : 0;
    int mark = point == 0 ? -1 : cell.indexOf(point);
    for (int i = start; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if ((c < '0' || c > '9') && (i != mark || i == start)) {
        return false;
      }
    }
    return cell.length() > start;
  }

  /** 1 for true, 0 for false, and NaN for any other cell. */
  public static double truth(String cell) {
    return cell.equalsIgnoreCase("true") ? 1 : cell.equalsIgnoreCase("false") ? 0 : Double.NaN;
  }

  /** With single spaces, and 1 for 1.0. */
  public static String tidied(String cell) {
    return isPlain(cell)
        ? cell
        : SPACES.matcher(ZERO_DECIMALS.matcher(cell).replaceFirst("$1")).replaceAll(" ");
  }

  /** What the spellings of one word share. */
  public static String key(String cell) {
    if (isPlain(cell)) {
      return ClassNames.folded(cell).strip();
    }
    String bare =
        DEBRIS.matcher(Normalizer.normalize(tidied(cell), Normalizer.Form.NFKC)).replaceAll("");
    bare = EMPHASIS.matcher(bare).replaceFirst("$2");
    return ClassNames.folded(LEADING_ZEROS.matcher(bare).replaceFirst("$1")).strip();
  }

  /**
   * Whether case may be all that tells words with this key apart, as with the genotypes AA and Aa.
   */
  public static boolean isCode(String key) {
    return key.length() <= 2
        && !key.isEmpty()
        && key.chars().allMatch(Character::isLetter)
        && !key.equals("no")
        && !key.equals("ok");
  }

  /** A cell as a trained model lists it: its key, a code in its own case, or nothing. */
  public static String category(String cell) {
    String bare = cell.strip();
    if (isMissing(bare)) {
      return "";
    }
    String key = key(bare);
    return isCode(key) && key.equalsIgnoreCase(bare) ? bare : key;
  }

  /** Most cells are words of ASCII letters and digits, which no pattern here would change. */
  private static boolean isPlain(String cell) {
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      boolean joins =
          (c == '-' || c == '_' || c == ' ')
              && i > 0
              && i < cell.length() - 1
              && cell.charAt(i - 1) != ' ';
      if (!joins && (c > 'z' || !Character.isLetterOrDigit(c))) {
        return false;
      }
    }
    return !cell.startsWith("0");
  }
}

package dev.blindfold.core;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Class names as people write them down. */
public final class ClassNames {
  private ClassNames() {}

  /** Reads a UTF-8 file with one name a line. */
  public static List<String> read(Path file) {
    try {
      return parse(Files.readString(file), file);
    } catch (IOException e) {
      throw BadInputException.unreadable(file, e);
    }
  }

  /** One name a line, and each only once; blank lines and a byte-order mark do not count. */
  public static List<String> parse(String text, Object source) {
    List<String> lines = text.replace("\uFEFF", "").lines().map(ClassNames::normal).toList();
    Map<String, Integer> names = new LinkedHashMap<>();
    for (int i = 0; i < lines.size(); i++) {
      Integer earlier = lines.get(i).isEmpty() ? null : names.putIfAbsent(lines.get(i), i + 1);
      if (earlier != null) {
        throw new BadInputException(
            source
                + " has the name "
                + lines.get(i)
                + " on lines "
                + earlier
                + " and "
                + (i + 1)
                + ", so answers could not be told apart; give each class a name of its own");
      }
    }
    return List.copyOf(names.keySet());
  }

  /**
   * What two spellings of a name share if they differ only in case, or in spaces against
   * underscores.
   */
  public static String folded(String name) {
    return name.toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** One spelling for a name, although macOS stores accents apart from their letters. */
  public static String normal(String name) {
    return Normalizer.normalize(name.strip(), Normalizer.Form.NFC);
  }
}

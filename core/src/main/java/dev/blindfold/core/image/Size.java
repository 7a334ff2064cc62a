package dev.blindfold.core.image;

import dev.blindfold.core.BadInputException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An image's size in pixels. */
public record Size(int width, int height) {
  public Size {
    Image.requireSize(height, width);
  }

  /** Reads one side, such as {@code 224}, or both, such as {@code 160x120}. */
  public static Size parse(String text) {
    Matcher sides = Pattern.compile("(\\d{1,5})(?:x(\\d{1,5}))?").matcher(text);
    if (!sides.matches()) {
      throw new BadInputException(
          "a size is one side or WIDTHxHEIGHT, such as 224 or 160x120, not " + text);
    }
    return new Size(
        Integer.parseInt(sides.group(1)),
        Integer.parseInt(sides.group(sides.group(2) == null ? 1 : 2)));
  }
}

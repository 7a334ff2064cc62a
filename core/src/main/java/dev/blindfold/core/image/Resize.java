package dev.blindfold.core.image;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.blindfold.core.BadInputException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How an image is brought to a network's size. Its text, as {@code --resize} takes it, is {@code
 * stretch}, {@code crop}, {@code 256} or {@code 256x256}, and then any of {@code ,bicubic} and
 * {@code ,floor}.
 *
 * @param bicubic in place of bilinear
 * @param floor whether a margin that cannot be halved is rounded down, as Hugging Face does, and
 *     not to even, as torchvision does
 */
public record Resize(Fit fit, boolean bicubic, boolean floor) {
  public static final Resize STRETCH = new Resize(new Stretch(), false, false);
  public static final Resize CROP = new Resize(new Crop(), false, false);

  /** Which part of the image is kept. */
  public sealed interface Fit {}

  /** All of it, distorted. */
  public record Stretch() implements Fit {}

  /** The largest centred part that has the right proportions. */
  public record Crop() implements Fit {}

  /** The centre, once the image is scaled so that its shorter side has this length. */
  public record ShorterSide(int length) implements Fit {}

  /** The centre, once the image is stretched to this size. */
  public record BothSides(Size size) implements Fit {}

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Resize parse(String text) {
    Matcher parts =
        Pattern.compile("(stretch|crop|\\d{1,5}(x\\d{1,5})?)((?:,bicubic|,floor){0,2})")
            .matcher(text.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new BadInputException(
          "a way to resize is stretch, crop, or the size before a central crop, such as 256 or"
              + " 256x256, with ,bicubic or ,floor after it if need be; not "
              + text);
    }
    Fit fit =
        switch (parts.group(1)) {
          case "stretch" -> new Stretch();
          case "crop" -> new Crop();
          case String side when parts.group(2) == null -> new ShorterSide(Integer.parseInt(side));
          case String sides -> new BothSides(Size.parse(sides));
        };
    return new Resize(fit, parts.group(3).contains("bicubic"), parts.group(3).contains("floor"));
  }

  /** Whether an image is at least this large before its centre is cut out. */
  boolean covers(int height, int width) {
    return switch (fit) {
      case Stretch _, Crop _ -> true;
      case ShorterSide(int length) -> length >= Math.max(height, width);
      case BothSides(Size size) -> size.height() >= height && size.width() >= width;
    };
  }

  /** An image that this has already cropped is left as it is. */
  Image apply(Image image, int height, int width) {
    if (image.height() == height
        && image.width() == width
        && (image.cropped() || fit instanceof Stretch || fit instanceof Crop)) {
      return image;
    }
    double zoom = Math.min((double) image.height() / height, (double) image.width() / width);
    long shorter = Math.min(image.height(), image.width());
    return switch (fit) {
      case Stretch _ -> scaled(image, image.height(), image.width(), height, width);
      case Crop _ -> scaled(image, zoom * height, zoom * width, height, width);
      case ShorterSide(int length) ->
          centre(
              image,
              (long) length * image.height() / shorter,
              (long) length * image.width() / shorter,
              height,
              width);
      case BothSides(Size size) -> centre(image, size.height(), size.width(), height, width);
    };
  }

  private Image scaled(Image image, double partHeight, double partWidth, int height, int width) {
    return Resampler.resize(
        image,
        new Resampler.Axis(partHeight, height, 0, height),
        new Resampler.Axis(partWidth, width, 0, width),
        bicubic);
  }

  private Image centre(Image image, long fullHeight, long fullWidth, int height, int width) {
    return Resampler.resize(
            image,
            new Resampler.Axis(image.height(), fullHeight, half(fullHeight - height), height),
            new Resampler.Axis(image.width(), fullWidth, half(fullWidth - width), width),
            bicubic)
        .asCropped();
  }

  private long half(long margin) {
    return floor ? margin / 2 : (long) Math.rint(margin / 2.0);
  }

  String describe() {
    return switch (fit) {
      case Stretch _, Crop _ -> toString();
      case ShorterSide _, BothSides _ -> "resize " + this + ", then crop";
    };
  }

  @JsonValue
  @Override
  public String toString() {
    return switch (fit) {
          case Stretch _ -> "stretch";
          case Crop _ -> "crop";
          case ShorterSide(int length) -> Integer.toString(length);
          case BothSides(Size size) -> size.width() + "x" + size.height();
        }
        + (bicubic ? ",bicubic" : "")
        + (floor ? ",floor" : "");
  }
}

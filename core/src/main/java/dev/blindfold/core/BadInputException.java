package dev.blindfold.core;

/** A file, model or setting that the caller supplied cannot be used. */
public class BadInputException extends BlindfoldException {
  public BadInputException(String message) {
    super(message);
  }

  public BadInputException(String message, Throwable cause) {
    super(message, cause);
  }

  public static BadInputException unreadable(Object source, Throwable cause) {
    return new BadInputException("cannot read " + source + ": " + reason(cause), cause);
  }

  /** Refuses a model whose parts do not fit together. */
  public static void requireSound(boolean sound, String fault) {
    if (!sound) {
      throw new BadInputException("the model is damaged: " + fault);
    }
  }

  /** Refuses a setting outside {@code min..max}, or one that is not a number. */
  public static void requireRange(String setting, double value, double min, double max) {
    if (!(value >= min && value <= max)) {
      throw new BadInputException(
          setting + " must be from " + plain(min) + " to " + plain(max) + ", not " + plain(value));
    }
  }

  private static String plain(double value) {
    return value == Math.rint(value) && Double.isFinite(value)
        ? Long.toString((long) value)
        : Double.toString(value);
  }
}

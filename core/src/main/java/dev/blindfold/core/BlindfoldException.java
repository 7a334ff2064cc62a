package dev.blindfold.core;

import java.io.EOFException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.exc.MismatchedInputException;

/** A failure whose message is one line that names the cause, fit to show to a user. */
public class BlindfoldException extends RuntimeException {
  public BlindfoldException(String message) {
    super(message);
  }

  public BlindfoldException(String message, Throwable cause) {
    super(message, cause);
  }

  /** The cause of a failure in a few words, without the class names that libraries add. */
  public static String reason(Throwable failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (failure instanceof FileAlreadyExistsException) {
      return failure.getMessage() + " is in the way";
    }
    if (failure instanceof EOFException) {
      return "it ends too early (truncated?)";
    }
    if (failure instanceof CharacterCodingException) {
      return "it is not UTF-8 text";
    }
    if (failure instanceof JacksonException
        && failure.getCause() instanceof BlindfoldException refusal) {
      return reason(refusal);
    }
    if (failure instanceof MismatchedInputException mismatch && !mismatch.getPath().isEmpty()) {
      return mismatch.getPath().stream()
              .map(step ->
                  step.getPropertyName() != null
                      ? step.getPropertyName()
                      : Integer.toString(step.getIndex()))
              .collect(Collectors.joining("."))
          + " is missing, unknown or of the wrong kind";
    }
    String message =
        failure instanceof JacksonException json ? json.getOriginalMessage() : failure.getMessage();
    return message == null
        ? failure.getClass().getSimpleName()
        : message.lines().findFirst().orElse("");
  }
}

package dev.blindfold.client;

import dev.blindfold.core.BlindfoldException;

/** The stock of pads is empty, damaged, or cannot be written. No pad has been used twice. */
public final class PadStockException extends BlindfoldException {
  public PadStockException(String message) {
    super(message);
  }

  public PadStockException(String message, Throwable cause) {
    super(message, cause);
  }
}

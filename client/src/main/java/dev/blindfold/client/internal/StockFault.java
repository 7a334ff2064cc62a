package dev.blindfold.client.internal;

import dev.blindfold.core.BlindfoldException;

/** What the API raises as a {@code PadStockException}, which lies in the package above this one. */
public final class StockFault extends BlindfoldException {
  public StockFault(String message) {
    super(message);
  }

  public StockFault(String message, Throwable cause) {
    super(message, cause);
  }
}

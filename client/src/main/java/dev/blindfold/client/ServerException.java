package dev.blindfold.client;

import dev.blindfold.core.BlindfoldException;

/** The server is unreachable, holds another model, or gave a reply that cannot be trusted. */
public final class ServerException extends BlindfoldException {
  public ServerException(String message) {
    super(message);
  }

  public ServerException(String message, Throwable cause) {
    super(message, cause);
  }
}

package dev.blindfold.client.internal;

import dev.blindfold.core.BlindfoldException;

/** What the API raises as a {@code ServerException}, which lies in the package above this one. */
public class ServerFault extends BlindfoldException {
  public ServerFault(String message) {
    super(message);
  }

  public ServerFault(String message, Throwable cause) {
    super(message, cause);
  }
}

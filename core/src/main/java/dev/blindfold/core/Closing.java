package dev.blindfold.core;

import java.io.Closeable;
import java.io.IOException;

/** Closes what is of no more use, whether or not that works. */
public final class Closing {
  private Closing() {}

  public static void quietly(Closeable resource) {
    try {
      resource.close();
    } catch (IOException e) {
      // Nothing was waiting to be written.
    }
  }
}

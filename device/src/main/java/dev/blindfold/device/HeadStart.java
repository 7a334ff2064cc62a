package dev.blindfold.device;

import dev.blindfold.core.Json;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.crypto.Keystream;
import dev.blindfold.core.model.ClientManifest;
import java.security.SecureRandom;
import javax.imageio.ImageIO;

/**
 * Starts the libraries that every device command needs, on other threads, while the command line is
 * being read. That is most of a short command's time.
 */
final class HeadStart {
  private HeadStart() {}

  static void begin() {
    inBackground(() -> Json.STRICT.readerFor(ClientManifest.class));
    inBackground(() -> {
      Sha256.digest();
      new Keystream(Keystream.newSeed(new SecureRandom())).fill(0, new byte[16], 0, 16);
      ImageIO.getReaderFormatNames();
    });
  }

  /** What fails here fails again where it is needed, and is reported there. */
  private static void inBackground(Runnable work) {
    Thread.ofPlatform().daemon().uncaughtExceptionHandler((_, _) -> {}).start(work);
  }
}

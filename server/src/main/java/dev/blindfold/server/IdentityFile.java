package dev.blindfold.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.crypto.Identity;
import dev.blindfold.core.crypto.Keystream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;

/** A follower's or a dealer's secret key, as one line of text that only its owner may read. */
public final class IdentityFile {
  private static final String PREFIX = "blindfold-secret-key-1:";
  private static final int MAX_BYTES = 1024;

  private IdentityFile() {}

  /** The public name of the key in a file, which is made if it is missing. */
  public static String name(Path file) {
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      SafeFiles.createPrivate(
          file,
          (PREFIX + HexFormat.of().formatHex(Keystream.newSeed(new SecureRandom())) + "\n")
              .getBytes(UTF_8));
    }
    return read(file).name();
  }

  static Identity read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      String line = new String(in.readNBytes(MAX_BYTES), UTF_8).replace("\uFEFF", "").strip();
      if (!line.matches(PREFIX + "[0-9a-f]{64}")) {
        throw new BadInputException(
            file + " is not an identity; blindfold identity NEW-FILE makes one");
      }
      return new Identity(HexFormat.of().parseHex(line, PREFIX.length(), line.length()));
    } catch (IOException e) {
      throw BadInputException.unreadable(file, e);
    }
  }
}

package dev.blindfold.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** A bearer token. It prints no contents. */
public final class Token {
  private static final String SCHEME = "Bearer ";

  private final String value;

  private Token(String value) {
    this.value = value;
  }

  /** Takes the token without the white space around it. */
  public static Token of(String text) {
    String value = text.replace("\uFEFF", "").strip();
    if (!value.matches("[!-~]{1,4096}")) {
      throw new BadInputException(
          "a token is one line of up to 4096 ASCII characters, with no spaces");
    }
    return new Token(value);
  }

  public static Token read(Path file) {
    try {
      return of(Files.readString(file));
    } catch (IOException | BadInputException e) {
      throw BadInputException.unreadable(file, e);
    }
  }

  public int length() {
    return value.length();
  }

  /** The value of an {@code Authorization} header that bears it. */
  public String header() {
    return SCHEME + value;
  }

  /** Whether such a header bears it, in time that does not depend on how much of it is right. */
  public boolean isIn(@Nullable String header) {
    return header != null
        && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        && MessageDigest.isEqual(
            header.substring(SCHEME.length()).strip().getBytes(UTF_8), value.getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return "Token";
  }
}

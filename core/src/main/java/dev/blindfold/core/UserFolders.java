package dev.blindfold.core;

import java.nio.file.Path;
import java.util.Optional;

/** Where each platform wants a user's own files of a program. */
public final class UserFolders {
  private UserFolders() {}

  /** For what must not be lost, copied or synced, such as pads. */
  public static Path state() {
    return choose(
        "BLINDFOLD_STATE", "XDG_STATE_HOME", ".local/state", "Library/Application Support");
  }

  /** For what can be fetched again. */
  public static Path cache() {
    return choose("BLINDFOLD_CACHE", "XDG_CACHE_HOME", ".cache", "Library/Caches");
  }

  private static Path choose(String own, String xdg, String unix, String mac) {
    String system = System.getProperty("os.name");
    return variable(own)
        .orElseGet(() ->
            variable(xdg)
                .filter(Path::isAbsolute)
                .or(() ->
                    system.startsWith("Windows") ? variable("LOCALAPPDATA") : Optional.empty())
                .orElseGet(() ->
                    variable("HOME")
                        .orElse(Path.of(System.getProperty("user.home")))
                        .resolve(system.startsWith("Mac") ? mac : unix))
                .resolve("blindfold"));
  }

  private static Optional<Path> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty()).map(Path::of);
  }
}

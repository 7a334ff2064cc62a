package dev.blindfold.device;

import dev.blindfold.client.Endpoint;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Token;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a server beyond loopback asks of a client. */
final class AccessOptions {
  @Option(
      names = "--ca",
      paramLabel = "FILE",
      description = "Trust only these PEM certificates (default: Java's trust store).")
  @Nullable Path authorities;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Send the bearer token in this file.")
  @Nullable Path tokenFile;

  /** Null without an {@code address}, which {@code option} would have given. */
  @Nullable Endpoint endpoint(@Nullable String address, String option) {
    if (address == null) {
      if (authorities != null || tokenFile != null) {
        throw new BadInputException("--ca and --token-file go with " + option);
      }
      return null;
    }
    Endpoint endpoint = Endpoint.parse(address);
    endpoint = authorities == null ? endpoint : endpoint.trusting(authorities);
    return tokenFile == null ? endpoint : endpoint.withToken(Token.read(tokenFile));
  }
}

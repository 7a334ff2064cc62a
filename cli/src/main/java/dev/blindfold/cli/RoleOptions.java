package dev.blindfold.cli;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Token;
import dev.blindfold.core.wire.Addresses;
import dev.blindfold.server.Peer;
import dev.blindfold.server.Role;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Which of mpc's roles {@code serve} plays, and how it reaches the next. */
final class RoleOptions {
  enum Name {
    LEADER("--follower", "--dealer-name", "--follower-ca", "--follower-token-file"),
    FOLLOWER("--identity", "--dealer", "--dealer-ca", "--dealer-token-file"),
    DEALER("--identity");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<String> options;

    Name(String... options) {
      this.options = List.of(options);
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--role",
      paramLabel = "ROLE",
      description = "For mpc: one of ${COMPLETION-CANDIDATES}.")
  @Nullable Name role;

  @Option(
      names = "--identity",
      paramLabel = "FILE",
      description = "A follower's or dealer's key, from blindfold identity.")
  @Nullable Path identity;

  @Option(names = "--follower", paramLabel = "URL", description = "The leader's follower.")
  @Nullable String follower;

  @Option(
      names = "--follower-ca",
      paramLabel = "FILE",
      description = "Trust only these PEM certificates for it (default: Java's trust store).")
  @Nullable Path followerAuthorities;

  @Option(
      names = "--follower-token-file",
      paramLabel = "FILE",
      description = "Send it the bearer token in this file.")
  @Nullable Path followerToken;

  @Option(
      names = "--dealer-name",
      paramLabel = "NAME",
      description = "For the leader: the dealer's name, from its operator.")
  @Nullable String dealerName;

  @Option(names = "--dealer", paramLabel = "URL", description = "The follower's dealer.")
  @Nullable String dealer;

  @Option(
      names = "--dealer-ca",
      paramLabel = "FILE",
      description = "Trust only these PEM certificates for it (default: Java's trust store).")
  @Nullable Path dealerAuthorities;

  @Option(
      names = "--dealer-token-file",
      paramLabel = "FILE",
      description = "Send it the bearer token in this file.")
  @Nullable Path dealerToken;

  Optional<Role> role() {
    for (Name other : Name.values()) {
      for (String option : other.options) {
        if (command.commandLine().getParseResult().hasMatchedOption(option)
            && (role == null || !role.options.contains(option))) {
          throw new BadInputException(
              option
                  + " goes with --role "
                  + other
                  + (option.equals("--identity") ? " or dealer" : ""));
        }
      }
    }
    return Optional.ofNullable(role)
        .map(name ->
            switch (name) {
              case LEADER ->
                  new Role.Leader(
                      peer(needed(follower, "--follower URL"), followerAuthorities, followerToken),
                      needed(dealerName, "--dealer-name NAME"));
              case FOLLOWER ->
                  new Role.Follower(
                      needed(identity, "--identity FILE"),
                      peer(needed(dealer, "--dealer URL"), dealerAuthorities, dealerToken));
              case DEALER -> new Role.Dealer(needed(identity, "--identity FILE"));
            });
  }

  private <T> T needed(@Nullable T value, String option) {
    if (value == null) {
      throw new BadInputException("--role " + role + " needs " + option);
    }
    return value;
  }

  private static Peer peer(String address, @Nullable Path authorities, @Nullable Path token) {
    return new Peer(
        Addresses.parse(address), authorities, token == null ? null : Token.read(token));
  }
}

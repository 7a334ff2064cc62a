package dev.blindfold.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.testkit.SecondRelease;
import org.junit.jupiter.api.Test;

class IdentityFileTest {
  @Test
  void name_ofReleasedFile_matchesVector() {
    assertThat(IdentityFile.name(SecondRelease.resolve("follower-identity.txt")))
        .isEqualTo(
            SecondRelease.readJson("client-vectors.json")
                .requiredAt("/follower/encoded_public_key")
                .asString());
  }
}

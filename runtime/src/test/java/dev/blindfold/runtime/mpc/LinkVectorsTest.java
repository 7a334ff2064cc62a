package dev.blindfold.runtime.mpc;

import static dev.blindfold.testkit.SecondRelease.getBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.Json;
import dev.blindfold.core.mpc.Gate;
import dev.blindfold.testkit.SecondRelease;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Roles of different releases share a link whenever their link protocol versions are equal. */
class LinkVectorsTest {
  private final JsonNode vectors = SecondRelease.readJson("link-vectors.json");
  private final byte[] secret = getBytes(vectors, "secret");
  private final byte[] nonce = getBytes(vectors, "nonce");

  @Test
  void confirmation_matchesVector() {
    assertThat(vectors.required("version").asInt()).isEqualTo(Handshake.VERSION);
    assertThat(Handshake.confirmation(secret, nonce)).isEqualTo(getBytes(vectors, "confirmation"));
  }

  @Test
  void correlatedRandomness_matchesVectorsForEachGateInTurn() {
    Seed generator = Handshake.leadersSeed(secret, nonce);
    assertThat(vectors.required("gates")).isNotEmpty();
    for (JsonNode vector : vectors.required("gates")) {
      generator.start(Json.MAPPER.treeToValue(vector.required("gate"), Gate.class));
      assertThat(generator.fill(new int[5000], 5000))
          .startsWith(vector.required("first_word").asInt())
          .endsWith(vector.required("word_4999").asInt());
    }
  }
}

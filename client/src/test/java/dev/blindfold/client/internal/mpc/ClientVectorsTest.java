package dev.blindfold.client.internal.mpc;

import static dev.blindfold.testkit.SecondRelease.getBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.client.Classifier;
import dev.blindfold.core.Backend;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Input;
import dev.blindfold.core.Json;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.crypto.Identity;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.mpc.Query;
import dev.blindfold.testkit.Fixtures;
import dev.blindfold.testkit.SecondRelease;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Known-answer tests of mpc's client protocol, from queries that a released client made. */
class ClientVectorsTest {
  private static final JsonNode VECTORS = SecondRelease.readJson("client-vectors.json");
  private static final JsonNode FOLLOWER = VECTORS.required("follower");
  private static final Identity FOLLOWER_KEY = new Identity(getBytes(FOLLOWER, "secret_key"));

  static Stream<Named<JsonNode>> listQueries() {
    return VECTORS
        .required("queries")
        .valueStream()
        .map(vector -> Named.of(vector.required("model").asString(), vector));
  }

  private static Query deriveKeys(byte[] request, JsonNode vector) {
    return new Query(
        FOLLOWER_KEY.decapsulate(Arrays.copyOf(request, 32)),
        Arrays.copyOf(request, 48),
        vector.required("program_checksum").asString());
  }

  private static byte[] generateMask(Query keys, int valueCount) {
    byte[] mask = new byte[2 * valueCount];
    keys.mask(mask, 0, valueCount);
    return mask;
  }

  private static int[] unmask(byte[] request, Query keys) {
    int valueCount = (request.length - 48) / 2;
    ByteBuffer masked = ByteBuffer.wrap(request).order(ByteOrder.LITTLE_ENDIAN);
    ByteBuffer mask =
        ByteBuffer.wrap(generateMask(keys, valueCount)).order(ByteOrder.LITTLE_ENDIAN);
    return IntStream.range(0, valueCount)
        .map(i -> (masked.getShort(48 + 2 * i) - mask.getShort(2 * i)) & 0xffff)
        .toArray();
  }

  @Test
  void publicKey_matchesVectorInBothEncodings() {
    String encoded = FOLLOWER.required("encoded_public_key").asString();
    assertThat(FOLLOWER_KEY.publicKey()).isEqualTo(getBytes(FOLLOWER, "public_key"));
    assertThat(FOLLOWER_KEY.name()).isEqualTo(encoded);

    assertThat(Identity.parseServer("follower", encoded)).isEqualTo(FOLLOWER_KEY.publicKey());
  }

  @Test
  void manifestChecksum_matchesVectors() {
    assertThat(VECTORS.required("manifest_checksums").properties())
        .isNotEmpty()
        .allSatisfy(entry ->
            assertThat(ClientFolder.open(SecondRelease.resolve(entry.getKey())).checksum())
                .isEqualTo(entry.getValue().asString()));
  }

  @ParameterizedTest
  @MethodSource("listQueries")
  void keyDerivation_unmasksRequestAndOpensReply(JsonNode vector) {
    byte[] request = getBytes(vector, "request");
    int[] values = Json.MAPPER.treeToValue(vector.required("values"), int[].class);
    Query keys = deriveKeys(request, vector);

    assertThat(request).startsWith(getBytes(vector, "header"));
    assertThat(FOLLOWER_KEY.decapsulate(Arrays.copyOf(request, 32)))
        .isEqualTo(getBytes(vector, "shared_secret"));
    assertThat(generateMask(keys, values.length)).isEqualTo(getBytes(vector, "mask"));
    assertThat(unmask(request, keys)).isEqualTo(values);
    assertThat(keys.open(getBytes(vector, "sealed_shares")))
        .hasValue(getBytes(vector, "follower_shares"));
  }

  @ParameterizedTest
  @MethodSource("listQueries")
  void classify_sendsVectorsValuesAndDecodesItsShares(JsonNode vector) {
    List<int[]> receivedValues = new ArrayList<>();
    Backend leader =
        (_, tensor) -> {
          byte[] request = tensor.copy().bytes().array();
          Query keys = deriveKeys(request, vector);
          receivedValues.add(unmask(request, keys));
          byte[] leaderShares = getBytes(vector, "leader_shares");
          byte[] sealed = keys.seal(getBytes(vector, "follower_shares"), new SecureRandom());
          TensorData reply =
              TensorData.allocate(DataType.INT8, 1, leaderShares.length + sealed.length);
          reply.bytes().put(leaderShares).put(sealed);
          return reply;
        };
    try (Classifier classifier =
        Classifier.builder(SecondRelease.resolve(vector.required("model").asString()))
            .followerName(FOLLOWER.required("encoded_public_key").asString())
            .backend(leader)
            .open()) {
      assertThat(classifier.manifest().graph(GraphSpec.PROGRAM).sha256())
          .isEqualTo(vector.required("program_checksum").asString());
      assertThat(classifier.classify(readInput(classifier, vector)).probabilities())
          .containsExactly(
              Json.MAPPER.treeToValue(vector.required("probabilities"), float[].class),
              within(1e-6f));
    }
    assertThat(receivedValues)
        .containsExactly(Json.MAPPER.treeToValue(vector.required("values"), int[].class));
  }

  private static Input readInput(Classifier classifier, JsonNode vector) {
    String file = "inputs/" + vector.required("input").asString();
    return file.endsWith(".png")
        ? Image.read(Fixtures.of(file))
        : classifier.rows(SecondRelease.resolve(file)).get(vector.required("input_index").asInt());
  }
}

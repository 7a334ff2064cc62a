package dev.blindfold.runtime.mpc;

import static dev.blindfold.testkit.SecondRelease.getBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.crypto.Identity;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.core.mpc.Query;
import dev.blindfold.testkit.SecondRelease;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The servers answer the exact bytes that a released client sent, in a form that it can open. */
class ReleasedRequestTest {
  @Test
  void answer_givesReleasedOutputForReleasedRequest() {
    JsonNode vectors = SecondRelease.readJson("client-vectors.json");
    JsonNode vector = vectors.requiredAt("/queries/0");
    byte[] request = getBytes(vector, "request");
    Identity followerKey = new Identity(getBytes(vectors.required("follower"), "secret_key"));
    Identity dealerKey = Identity.fresh();
    Dealer dealer = new Dealer(dealerKey, Witness.NONE);
    ServerFolder files =
        ServerFolder.open(SecondRelease.resolve(vector.required("model").asString()));
    byte[] reply;
    try (SharedModel model = new SharedModel(files::graph, 1)) {
      Follower follower =
          new Follower(
              model,
              followerKey,
              () -> Pipe.to("dealer", "follower", link -> dealer.serve(link, _ -> {})),
              Witness.NONE);
      try (Leader leader =
          new Leader(
              model,
              dealerKey.name(),
              () -> Pipe.to("follower", "leader", link -> follower.serve(link, _ -> {})),
              Witness.NONE)) {
        TensorData batch =
            new TensorData(DataType.INT8, new int[] {1, request.length}, ByteBuffer.wrap(request));
        reply = leader.answer(batch).copy().bytes().array();
      }
    }

    Query keys =
        new Query(
            getBytes(vector, "shared_secret"),
            getBytes(vector, "header"),
            vector.required("program_checksum").asString());
    byte[] followerShare = keys.open(Arrays.copyOfRange(reply, 4, reply.length)).orElseThrow();
    // The model has one output, which stochastic rounding moves a little.
    assertThat(addShares(reply, followerShare))
        .isCloseTo(
            addShares(getBytes(vector, "leader_shares"), getBytes(vector, "follower_shares")),
            withinPercentage(1));
  }

  private static int addShares(byte[] leaderShare, byte[] followerShare) {
    return ByteBuffer.wrap(leaderShare).order(ByteOrder.LITTLE_ENDIAN).getInt()
        + ByteBuffer.wrap(followerShare).order(ByteOrder.LITTLE_ENDIAN).getInt();
  }
}

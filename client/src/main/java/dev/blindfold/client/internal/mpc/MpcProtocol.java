package dev.blindfold.client.internal.mpc;

import dev.blindfold.client.internal.Protocol;
import dev.blindfold.client.internal.ServerFault;
import dev.blindfold.core.Backend;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.cost.GateCosts;
import dev.blindfold.core.crypto.Identity;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.LayerCost;
import dev.blindfold.core.mpc.Program;
import dev.blindfold.core.mpc.Query;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.Optional;

/** One query: a single request to the leader, under keys that only the named follower shares. */
public final class MpcProtocol implements Protocol {
  private static final int LARGEST = (1 << Program.INPUT_BITS) - 1;

  /** A server works through a batch in slices, so a larger one would only risk the timeout. */
  private static final int MAX_VALUES_AT_ONCE = 1 << 16;

  /** Likewise for a small input with many gates, as a large forest has. */
  private static final long MAX_GATED_AT_ONCE = 1 << 25;

  private final SecureRandom random = new SecureRandom();
  private final ClientManifest manifest;
  private final MpcPlan plan;
  private final Optional<Encoding> encoding;
  private final GraphSpec spec;
  private final Backend leader;
  private final int maxBatch;
  private final Identity.Encapsulated agreed;

  /**
   * The {@code leader} must not send a request twice; a retry is a new call of {@link #classify}.
   */
  public MpcProtocol(ClientFolder folder, String followerName, Backend leader) {
    this.manifest = folder.manifest();
    this.plan = MpcPlan.read(folder);
    this.spec = manifest.graph(GraphSpec.PROGRAM);
    this.encoding = Encoding.read(folder);
    this.leader = leader;
    long gated =
        manifest.layers().stream().filter(GateCosts::isGate).mapToLong(LayerCost::inputs).sum();
    this.maxBatch =
        Math.clamp(
            Math.min(
                MAX_VALUES_AT_ONCE / Shapes.size(manifest.preprocessing().shape()),
                MAX_GATED_AT_ONCE / Math.max(1, gated)),
            1,
            spec.maxBatch());
    this.agreed = Identity.encapsulate(Identity.parseServer("follower", followerName));
  }

  @Override
  public int maxBatch() {
    return maxBatch;
  }

  @Override
  public float[][] classify(float[][] inputs) {
    int length = (int) spec.input().bytes();
    TensorData request = TensorData.allocate(DataType.INT8, inputs.length, length);
    byte[] bytes = request.bytes().array();
    Query[] queries = new Query[inputs.length];
    for (int item = 0; item < inputs.length; item++) {
      byte[] header = new byte[Query.HEADER_BYTES];
      random.nextBytes(header);
      System.arraycopy(agreed.message(), 0, header, 0, Identity.BYTES);
      System.arraycopy(header, 0, bytes, item * length, header.length);
      queries[item] = new Query(agreed.secret(), header, spec.sha256());
      float[] values = encoding.isPresent() ? encoding.get().apply(inputs[item]) : inputs[item];
      queries[item].mask(bytes, item * length + header.length, values.length);
      addQuantised(values, bytes, item * length + header.length);
    }
    ByteBuffer reply = leader.run(GraphSpec.PROGRAM, request).bytes();
    float[][] answers = new float[inputs.length][];
    for (int item = 0; item < inputs.length; item++) {
      answers[item] = plan.ending().apply(scores(queries[item], reply));
    }
    return answers;
  }

  /**
   * Rounds and clamps in arithmetic, with no branch on a value. Preprocessing keeps values within a
   * unit or so of the range.
   */
  private void addQuantised(float[] values, byte[] mask, int from) {
    double gain = 1 / plan.unit();
    double offset = plan.zero() + 0x1.8p52;
    for (int i = 0, at = from; i < values.length; i++, at += Short.BYTES) {
      int x = (int) Double.doubleToRawLongBits(values[i] * gain + offset);
      x &= ~(x >> 31);
      x = (x | ((LARGEST - x) >> 31)) & LARGEST;
      int sum = x + (mask[at] & 0xff) + (mask[at + 1] << 8);
      mask[at] = (byte) sum;
      mask[at + 1] = (byte) (sum >> 8);
    }
  }

  /**
   * Any sum is accepted. A cheat can steer it, so refusing some would tell the cheat a bit of its
   * choice.
   */
  private float[] scores(Query query, ByteBuffer reply) {
    float[] scores = new float[plan.scales().length];
    int leaders = reply.position();
    byte[] sealed = new byte[Query.sealedBytes(scores.length)];
    reply.position(leaders + Integer.BYTES * scores.length).get(sealed);
    ByteBuffer followers =
        ByteBuffer.wrap(
                query
                    .open(sealed)
                    .orElseThrow(() ->
                        new ServerFault(
                            "the answer was not sealed by the follower that you named: check"
                                + " --follower-name (followerName in Java) with that server's"
                                + " operator")))
            .order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < scores.length; i++) {
      scores[i] =
          (float)
              ((reply.getInt(leaders + Integer.BYTES * i) + followers.getInt()) * plan.scales()[i]);
    }
    return scores;
  }
}

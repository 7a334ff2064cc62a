package dev.blindfold.client.internal.pad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.ServerException;
import dev.blindfold.client.internal.ServerFault;
import dev.blindfold.core.Backend;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.KnownAnswers;
import dev.blindfold.core.layer.LinearShape;
import dev.blindfold.testkit.TestBudget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LyingServerIT {
  private static final float[][] BATCH = {PadRig.filled(0.25f), PadRig.filled(0)};

  private final Random random = new Random(12);
  private final Map<String, TensorData> earlier = new HashMap<>();
  private PadRig rig;
  private Forgery forgery;
  private int target;
  private int rounds;

  enum Forgery {
    OFF_BY_ONE,
    OFF_BY_2_TO_31,
    TWO_OFF_BY_2_TO_31,
    CANCELS_ACROSS_POSITIONS,
    CANCELS_ACROSS_CHANNELS,
    CANCELS_ACROSS_ITEMS,
    ITEMS_SWAPPED,
    REPLAYED,
    ZEROS,
    BAD_PAD
  }

  @BeforeEach
  void open() {
    rig = new PadRig();
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private TensorData answer(String graph, TensorData input) {
    TensorData reply = rig.honest.run(graph, input);
    TensorData last = earlier.put(graph, reply);
    if (rounds++ != target || forgery == null) {
      return reply;
    }
    int[] words = reply.ints();
    int item = words.length / 2;
    int plane = rig.plan.layers().get(target).shape().window().outputs();
    int at =
        random.nextInt(item - plane)
            + (forgery == Forgery.CANCELS_ACROSS_ITEMS ? 0 : item * random.nextInt(2));
    int error = random.nextBoolean() ? 1 << random.nextInt(32) : random.nextInt() | 1;
    switch (forgery) {
      case OFF_BY_ONE -> words[random.nextInt(words.length)] += random.nextBoolean() ? 1 : -1;
      case OFF_BY_2_TO_31 -> words[random.nextInt(words.length)] += Integer.MIN_VALUE;
      case TWO_OFF_BY_2_TO_31 -> cancel(words, at, 1, Integer.MIN_VALUE);
      case CANCELS_ACROSS_POSITIONS -> cancel(words, at, 1, error);
      case CANCELS_ACROSS_CHANNELS -> cancel(words, at, plane, error);
      case CANCELS_ACROSS_ITEMS -> cancel(words, at, item, error);
      case ITEMS_SWAPPED ->
          Arrays.setAll(
              words, i -> reply.bytes().getInt(Integer.BYTES * ((i + item) % words.length)));
      case REPLAYED -> System.arraycopy(last.ints(), 0, words, 0, words.length);
      case ZEROS -> Arrays.fill(words, 0);
      case BAD_PAD -> {}
    }
    return TensorData.ofInts(reply.shape(), words);
  }

  private static void cancel(int[] words, int at, int distance, int error) {
    words[at] += error;
    words[at + distance] -= error;
  }

  private List<Pad> pads(int count) {
    List<Pad> pads = new ArrayList<>(rig.freshPads.take(count));
    Pad good = pads.get(0);
    pads.set(
        0,
        new Pad() {
          @Override
          public void mask(int layer, byte[] out, int offset, int length) {
            good.mask(layer, out, offset, length);
          }

          @Override
          public void product(int layer, int[] out) {
            good.product(layer, out);
            if (forgery == Forgery.BAD_PAD && layer == target) {
              out[random.nextInt(rig.plan.layers().get(layer).shape().outputs())] ^=
                  1 << random.nextInt(32);
            }
          }
        });
    return pads;
  }

  @Test
  void forgeriesOfEveryKindAreRefusedAlikeAndAtOnce() {
    PadProtocol protocol = rig.protocol(this::answer, this::pads);
    float[][] truth = protocol.classify(BATCH);
    Set<String> messages = new HashSet<>();
    for (int i = 0; i < (TestBudget.IS_SLOW ? 2000 : 400); i++) {
      forgery = Forgery.values()[i % Forgery.values().length];
      target = random.nextInt(rig.plan.layers().size());
      rounds = 0;
      Throwable refusal = catchThrowable(() -> protocol.classify(BATCH));
      assertThat(refusal).as("%s in layer %d", forgery, target).isInstanceOf(ServerFault.class);
      assertThat(rounds).isEqualTo(target + 1);
      messages.add(refusal.getMessage());
    }
    assertThat(messages).hasSize(1);
    forgery = null;
    assertThat(protocol.classify(BATCH)).isDeepEqualTo(truth);
  }

  /** Sums pairs of byte products in 16 bits, as AVX2's unsigned-by-signed instruction does. */
  private static int[] saturating(IntegerLayer layer, int[] x) {
    LinearShape shape = layer.shape();
    int[] y = layer.apply(x);
    for (int o = 0; o < shape.outChannels(); o++) {
      for (int at = 0; at < shape.window().inputs(); at++) {
        int pair =
            (x[at] & 0xff) * layer.weights()[o * shape.fanIn() + 4]
                + (x[at + shape.window().inputs()] & 0xff)
                    * layer.weights()[o * shape.fanIn() + 13];
        y[o * shape.window().outputs() + at] +=
            Math.max(Short.MIN_VALUE, Math.min(Short.MAX_VALUE, pair)) - pair;
      }
    }
    return y;
  }

  @Test
  void inexactArithmeticIsToldFromLyingBeforeAnyQuery() {
    Backend host =
        (graph, input) -> {
          IntegerLayer layer = KnownAnswers.LAYERS.get(graph);
          return TensorData.ofInts(
              new int[] {1, layer.shape().outputs()}, saturating(layer, input.ints()));
        };
    assertThatThrownBy(() -> Classifier.builder(rig.model.folder()).backend(host).open())
        .isInstanceOf(ServerException.class)
        .hasMessageContaining("not exact");
  }

  @Test
  void aReplyOfTheWrongShapeIsRefused() {
    Backend host = (graph, input) -> TensorData.allocate(DataType.INT32, 1, 5);
    assertThatThrownBy(() -> Classifier.builder(rig.model.folder()).backend(host).open())
        .isInstanceOf(ServerException.class)
        .hasMessageContaining("[1, 5]");
  }

  private static List<String> secrets(PadProtocol protocol) {
    return protocol.layers().stream().map(layer -> Arrays.toString(layer.check().secret)).toList();
  }

  @Test
  void eachClassifierDrawsItsOwnCheckVectorsAndReplacesThemAllAfterAFailure() {
    PadProtocol protocol = rig.protocol(this::answer, this::pads);
    List<String> before = secrets(protocol);
    assertThat(secrets(rig.protocol(rig.honest, rig.freshPads)))
        .doesNotContainAnyElementsOf(before);
    protocol.classify(BATCH);
    assertThat(secrets(protocol)).isEqualTo(before);
    forgery = Forgery.OFF_BY_ONE;
    rounds = 0;
    assertThatThrownBy(() -> protocol.classify(BATCH)).isInstanceOf(ServerFault.class);
    assertThat(secrets(protocol)).doesNotContainAnyElementsOf(before);
  }

  @Test
  void nothingIsComputedFromAReplyThatFailsItsCheck() {
    Workspace work = new Workspace(rig.plan, 1);
    work.start(new float[][] {PadRig.filled(1)});
    OffloadedLayer first = rig.protocol(rig.honest, rig.freshPads).layers().getFirst();
    Backend zeros =
        (graph, input) -> TensorData.allocate(DataType.INT32, rig.honest.run(graph, input).shape());
    float[] pooled = work.floats[0][FusedSteps.after(rig.plan, 0).output()];
    Arrays.fill(pooled, -7);
    assertThat(first.run(work, rig.freshPads.take(1), zeros)).isFalse();
    assertThat(pooled).containsOnly(-7);
    assertThat(first.run(work, rig.freshPads.take(1), rig.honest)).isTrue();
    assertThat(pooled).doesNotContain(-7);
  }
}

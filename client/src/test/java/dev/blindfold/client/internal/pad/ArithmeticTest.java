package dev.blindfold.client.internal.pad;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.crypto.Keystream;
import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.LinearShape;
import dev.blindfold.core.layer.Window;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ArithmeticTest {
  @Test
  void theKeystreamIsAesOfTheStreamNumberAndACounter() throws GeneralSecurityException {
    byte[] seed = Keystream.newSeed(new SecureRandom());
    ByteBuffer counters = ByteBuffer.allocate(16 * 700);
    for (long block = 0; block < 700; block++) {
      counters.putLong(5).putLong(block);
    }
    @SuppressWarnings("InsecureCryptoUsage") // One block at a time is the definition of the mode.
    Cipher blocks = Cipher.getInstance("AES/ECB/NoPadding");
    blocks.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(seed, "AES"));
    byte[] expected = Arrays.copyOf(blocks.doFinal(counters.array()), 16 * 700 - 4);

    Keystream keystream = new Keystream(seed);
    byte[] actual = new byte[expected.length];
    keystream.fill(4, actual, 0, 12);
    keystream.fill(5, actual, 0, actual.length);
    assertThat(actual).isEqualTo(expected);
  }

  private static int[] quantised(float[] x, int limit) {
    TensorData words = TensorData.allocate(DataType.INT32, x.length);
    new Ring()
        .addQuantised(x, new Ring().bound(x), limit, new long[x.length], words.bytes().array(), 0);
    return words.ints();
  }

  @Property(tries = 1000, seed = "5")
  void anyFloatQuantisesWithinTheLimit(
      @ForAll long seed, @ForAll @IntRange(max = 5) int odd, @ForAll @IntRange(min = 1) int limit) {
    Random random = new Random(seed);
    float[] oddities = {
      0,
      Float.NaN,
      Float.NEGATIVE_INFINITY,
      Float.MAX_VALUE,
      Float.MIN_VALUE,
      Float.intBitsToFloat(-1)
    };
    float[] x = {
      Float.intBitsToFloat(random.nextInt()),
      Float.intBitsToFloat(random.nextInt() >>> random.nextInt(32)),
      oddities[odd]
    };
    assertThat(Arrays.stream(quantised(x, limit)).asLongStream().map(Math::abs).max().orElseThrow())
        .isLessThanOrEqualTo(limit);
  }

  @Property(tries = 100, seed = "6")
  void quantisingRoundsToTheNearest(@ForAll long seed, @ForAll @IntRange(min = 1) int limit) {
    Random random = new Random(seed);
    float[] x = new float[4099];
    for (int i = 0; i < x.length; i++) {
      x[i] = (float) random.nextGaussian();
    }
    double gain = limit / new Ring().bound(x);
    assertThat(quantised(x, limit))
        .isEqualTo(IntStream.range(0, x.length).map(i -> (int) Math.rint(x[i] * gain)).toArray());
  }

  @Property(tries = 100, seed = "8")
  void poolingIntegersFirstChangesNoBit(
      @ForAll @IntRange(min = 2, max = 9) int rows,
      @ForAll @IntRange(min = 2, max = 9) int columns,
      @ForAll long seed) {
    Random random = new Random(seed);
    int[] y = random.ints(3L * rows * columns).toArray();
    float[] scales = {random.nextFloat(), 0, random.nextFloat()};
    float[] biases = {1, -2, random.nextFloat()};
    float[] whole = new float[y.length];
    float[] expected = new float[3 * (rows / 2) * (columns / 2)];
    float[] actual = expected.clone();
    Ring.dequantise(y, 1e-7, scales, biases, rows * columns, false, whole);
    Pooling.max(
        whole,
        Pooling.window2x2(
            new Window(
                new Window.Axis(rows, rows, 1, 1, 1, 0),
                new Window.Axis(columns, columns, 1, 1, 1, 0))),
        expected);
    Pooling.max2x2(y, 3, rows, columns);
    Ring.dequantise(y, 1e-7, scales, biases, expected.length / 3, false, actual);
    assertThat(actual).isEqualTo(expected);
  }

  private static boolean passes(ReplyCheck check, int[] x, int[] y) {
    long expected =
        IntStream.range(0, x.length).mapToLong(i -> check.secretTimesWeights[i] * x[i]).sum();
    return expected
        == new Ring()
            .unmask(
                TensorData.ofInts(new int[] {y.length}, y).bytes().array(),
                0,
                check.secret,
                new int[y.length]);
  }

  @Property(tries = 40, seed = "7")
  void theCheckHoldsForTheTrueProductOnly(
      @ForAll @IntRange(min = 2, max = 13) int side,
      @ForAll @IntRange(min = 1, max = 3) int groups,
      @ForAll @IntRange(min = 1, max = 9) int outputs,
      @ForAll long seed) {
    Random random = new Random(seed);
    Window.Axis axis = new Window.Axis(side, side, 3, 1, 1, 1);
    LinearShape shape =
        new LinearShape(2, 2 * groups, outputs * groups, groups, new Window(axis, axis));
    byte[] weights = new byte[shape.weights()];
    random.nextBytes(weights);
    IntegerLayer layer = new IntegerLayer(shape, weights, new float[0], new float[0]);
    int[] x = random.ints(shape.inputs(), -layer.limit(), layer.limit()).toArray();
    int[] y = layer.apply(x);
    ReplyCheck check = new ReplyCheck(layer, new SecureRandom());
    assertThat(passes(check, x, y)).isTrue();
    y[random.nextInt(y.length)] += Integer.MIN_VALUE;
    assertThat(passes(check, x, y)).isFalse();
  }

  @Test
  void theLargestSumsStayExact() {
    int outputs = 70_001;
    byte[] weights = new byte[outputs];
    int[] secret = new int[outputs];
    Arrays.fill(weights, (byte) 127);
    Arrays.fill(secret, Integer.MAX_VALUE);
    IntegerLayer layer =
        new IntegerLayer(
            new LinearShape(1, 1, outputs, 1, Window.POINT), weights, new float[0], new float[0]);
    assertThat(TransposedProduct.of(layer, secret))
        .containsExactly(127L * Integer.MAX_VALUE * outputs);
  }
}

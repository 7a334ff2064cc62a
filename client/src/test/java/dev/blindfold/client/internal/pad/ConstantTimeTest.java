package dev.blindfold.client.internal.pad;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The kernels give what {@code Math.max} would, without its branches. */
class ConstantTimeTest {
  private static final float[] EDGES = {
    0, Float.MIN_VALUE, 1, 6, Float.MAX_VALUE, Float.POSITIVE_INFINITY
  };

  /** Java compares floats, and casts them to integers, with branches until they are compiled. */
  private static final Set<Opcode> BRANCHING =
      Set.of(
          Opcode.FCMPG,
          Opcode.FCMPL,
          Opcode.DCMPG,
          Opcode.DCMPL,
          Opcode.F2I,
          Opcode.F2L,
          Opcode.D2I,
          Opcode.D2L);

  /** {@code min} and {@code ceilDiv} are for lengths. */
  private static final Set<String> ALLOWED =
      Set.of("abs(F)F", "abs(D)D", "min(II)I", "ceilDiv(II)I");

  @ParameterizedTest
  @ValueSource(
      classes = {
        Ring.class,
        Activations.class,
        Pooling.class,
        OffloadedLayer.class,
        Step.Relu.class,
        Step.Clip.class,
        Step.Add.class,
        Step.MaxPool.class
      })
  void noKernelComparesFloatsOrCallsWhatDoes(Class<?> kernel) throws IOException {
    for (MethodModel method : readMethods(kernel)) {
      assertNoFloatBranch(method);
    }
  }

  /**
   * The methods of mpc's client that touch the input or the shares. {@code jumpCount} is the number
   * of conditional jumps on public values, such as loop bounds; a further one fails the test.
   */
  @ParameterizedTest
  @CsvSource({
    "dev.blindfold.client.internal.mpc.MpcProtocol,addQuantised,1",
    "dev.blindfold.client.internal.mpc.MpcProtocol,scores,1",
    "dev.blindfold.client.internal.mpc.MpcProtocol,classify,3",
    "dev.blindfold.client.internal.mpc.Encoding,apply,2",
    "dev.blindfold.client.internal.mpc.Encoding,split,1",
    "dev.blindfold.core.table.Feature,apply,1",
    "dev.blindfold.core.table.Feature,finish,1",
    "dev.blindfold.core.table.Feature,nanMask,0"
  })
  void mpcClient_branchesOnlyOnPublicValues(Class<?> type, String name, int jumpCount)
      throws IOException {
    MethodModel method =
        readMethods(type).stream()
            .filter(candidate -> candidate.methodName().equalsString(name))
            .findAny()
            .orElseThrow();
    assertNoFloatBranch(method);
    assertThat(method.code().orElseThrow())
        .filteredOn(
            element -> element instanceof BranchInstruction jump && jump.opcode() != Opcode.GOTO)
        .hasSize(jumpCount);
  }

  private static List<MethodModel> readMethods(Class<?> type) throws IOException {
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return ClassFile.of().parse(in.readAllBytes()).methods();
    }
  }

  private static void assertNoFloatBranch(MethodModel method) {
    for (CodeElement element : method.code().orElseThrow()) {
      if (element instanceof Instruction instruction) {
        assertThat(instruction.opcode()).as("%s", method.methodName()).isNotIn(BRANCHING);
      }
      if (element instanceof InvokeInstruction call
          && call.owner().asInternalName().endsWith("Math")) {
        assertThat(call.name().stringValue() + call.type().stringValue()).isIn(ALLOWED);
      }
    }
  }

  /** Any bits at all, or an edge of either sign. */
  private static float any(Random random) {
    return random.nextBoolean() ? Float.intBitsToFloat(random.nextInt()) : edge(random);
  }

  private static float edge(Random random) {
    return Math.copySign(EDGES[random.nextInt(EDGES.length)], random.nextInt());
  }

  @Property(tries = 150, seed = "30")
  void reluAndClipAreExact(@ForAll long seed, @ForAll @IntRange(min = 1, max = 9001) int length) {
    Random random = new Random(seed);
    float low = edge(random);
    float high = edge(random);
    float[] x = new float[length];
    float[] rectified = new float[length];
    float[] clipped = new float[length];
    for (int i = 0; i < length; i++) {
      x[i] = any(random);
      rectified[i] = Math.max(x[i], 0);
      clipped[i] = Math.min(Math.max(x[i], low), high);
    }
    float[] y = new float[length];
    Activations.relu(x, y);
    assertThat(y).isEqualTo(rectified);
    Activations.clip(x, low, high, y);
    assertThat(y).isEqualTo(clipped);
  }

  @Property(tries = 150, seed = "31")
  void theBoundIsTheLargestMagnitudeExactly(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 5003) int length) {
    Random random = new Random(seed);
    float[] x = new float[length];
    int top = 1 + random.nextInt(0x7f800000);
    float largest = 0;
    for (int i = 0; i < length; i++) {
      x[i] = Math.copySign(Float.intBitsToFloat(random.nextInt(top)), random.nextInt());
      largest = Math.max(largest, Math.abs(x[i]));
    }
    assertThat(new Ring().bound(x)).isEqualTo(largest + 0x1p-300);
    x[random.nextInt(length)] = random.nextBoolean() ? Float.NaN : Float.NEGATIVE_INFINITY;
    assertThat(Double.isFinite(new Ring().bound(x))).isFalse();
  }

  @Property(tries = 50, seed = "32")
  void aFusedReluChangesNoBit(@ForAll long seed) {
    Random random = new Random(seed);
    int[] y = random.ints(2 * 97).toArray();
    float[] scales = {random.nextFloat(), 0};
    float[] biases = {random.nextFloat(), -1};
    double inputScale = Math.scalb(1.0, random.nextInt(-200, 120));
    float[] apart = new float[y.length];
    float[] fused = new float[y.length];
    Ring.dequantise(y, inputScale, scales, biases, 97, false, apart);
    Activations.relu(apart, apart);
    Ring.dequantise(y, inputScale, scales, biases, 97, true, fused);
    assertThat(fused).isEqualTo(apart);
  }
}

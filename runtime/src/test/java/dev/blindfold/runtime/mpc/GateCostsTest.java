package dev.blindfold.runtime.mpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.blindfold.core.Json;
import dev.blindfold.core.cost.GateCosts;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.core.mpc.Gate;
import dev.blindfold.core.mpc.Program;
import dev.blindfold.testkit.SecondRelease;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The costs that {@code inspect} reports are those of the traffic on the links. A gate's traffic
 * depends on its bit widths, so a declared cost is the mean over the gates of real programs.
 */
class GateCostsTest {
  private static final int VALUE_COUNT = 1024;
  private static final List<Gate> STORED_GATES =
      Stream.of("mpc-residual", "mpc-smooth", "mpc-forest")
          .map(name -> ServerFolder.open(SecondRelease.resolve(name)).graph(GraphSpec.PROGRAM))
          .flatMap(file -> Json.read(file, Program.class, "the program").gates(1).stream())
          .toList();

  @ParameterizedTest
  @EnumSource(Gate.Kind.class)
  void declaredCosts_matchMeasuredTraffic(Gate.Kind kind) {
    List<Gate> gates = STORED_GATES.stream().filter(gate -> gate.kind() == kind).toList();
    GateCosts declared = GateCosts.of(GateCosts.entry("gate", gates.getFirst())).orElseThrow();

    List<GateCosts> measured = gates.stream().map(GateCostsTest::measureCosts).toList();

    assertThat(average(measured, GateCosts::peerBytes))
        .as("bytes between leader and follower")
        .isCloseTo(declared.peerBytes(), withinPercentage(10));
    assertThat(average(measured, GateCosts::dealerBytes))
        .as("bytes from the dealer")
        .isCloseTo(declared.dealerBytes(), withinPercentage(10));
    assertThat(measured.stream().mapToInt(GateCosts::rounds).max()).hasValue(declared.rounds());
  }

  private static GateCosts measureCosts(Gate stored) {
    Gate gate = new Gate(stored.kind(), VALUE_COUNT, stored.top(), stored.bits());
    Random random = new Random(59);
    int[] values = new int[VALUE_COUNT];
    int[][] operands =
        gate.kind() == Gate.Kind.SPLINE ? new int[2][1 << gate.bits()] : new int[][] {values};
    try (Trio trio = new Trio(random, Witness.NONE, Witness.NONE)) {
      trio.run(gate, values, random, operands);
      // A round is one message in each direction.
      return new GateCosts(
          "measured",
          trio.peerLink.getMessageCount() / 2,
          (double) trio.peerLink.getByteCount() / VALUE_COUNT,
          (double) trio.dealerLink.getByteCount() / VALUE_COUNT);
    }
  }

  private static double average(List<GateCosts> costs, ToDoubleFunction<GateCosts> field) {
    return costs.stream().mapToDouble(field).average().orElseThrow();
  }
}

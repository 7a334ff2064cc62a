package dev.blindfold.device;

import dev.blindfold.core.Scheme;
import dev.blindfold.core.cost.Ways;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts into words which private way suits a network. */
final class Recommendation {
  private static final String LOCAL_UNLESS_SECRET =
      "run it locally, unless the device must not hold the model, which needs mpc.";

  private Recommendation() {}

  static List<List<String>> table(Ways ways) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("To keep this network's input private", "Device's CPU", "Of floats"));
    rows.add(row("run it locally, in floats", ways.floats(), ways));
    rows.add(row("run it locally, in int8", ways.int8(), ways));
    if (ways.pad() == null) {
      rows.add(List.of("pad", "would send nothing"));
    } else {
      rows.add(row("pad, with its pad in stock", ways.pad(), ways));
      rows.add(row("pad, and importing its pad", ways.padReceived(), ways));
      rows.add(row("pad, and making its pad", ways.padMade(), ways));
    }
    rows.add(row("mpc", ways.mpc(), ways));
    return rows;
  }

  private static List<String> row(String way, @Nullable Double millis, Ways ways) {
    return millis == null
        ? List.of(way, "cannot run it")
        : List.of(way, Text.millis(millis), Math.round(100 * millis / ways.floats()) + "%");
  }

  static String sentence(@Nullable Ways ways, Scheme scheme) {
    if (ways == null) {
      return scheme.leaks()
          ? "Recommendation: run it locally, since this scheme leaks. To use servers in private,"
              + " train or import with --scheme pad or mpc."
          : "Recommendation: " + LOCAL_UNLESS_SECRET;
    }
    return "Recommendation: "
        + switch (ways.choice()) {
          case LOCAL -> ways.mpc() == null ? "run it locally." : LOCAL_UNLESS_SECRET;
          case PAD -> "pad, with its pads made by a machine that you trust.";
          case MPC ->
              "mpc, if you have three servers that do not collude; otherwise run it locally.";
        };
  }
}

package dev.blindfold.cli;

import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.cli.measure.Evaluation;
import dev.blindfold.core.Scheme;
import dev.blindfold.device.Text;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One scheme's line of the demo's table. */
record DemoRow(
    Scheme scheme,
    int count,
    double accuracy,
    double clientCpuMs,
    double bytes,
    double labelAccuracy,
    double labelBaseline,
    double psnrDb,
    double psnrBaselineDb,
    @Nullable Boolean leaks,
    String verdict) {
  static final List<String> COLUMNS =
      List.of(
          "Scheme",
          "Accuracy",
          "Client CPU",
          "Traffic",
          "Labels read (blind)",
          "Images rebuilt (blind)",
          "Leaks");

  static DemoRow of(Evaluation cost, AuditResult audit) {
    return new DemoRow(
        cost.scheme(),
        cost.count(),
        cost.accuracy(),
        cost.clientCpuMs(),
        cost.bytesUp() + cost.bytesDown(),
        audit.labels().mainScore().value(),
        audit.labels().baseline(),
        audit.images().mainScore().value(),
        audit.images().baseline(),
        audit.leaksIfKnown(),
        audit.verdict());
  }

  List<String> cells() {
    return List.of(
        scheme.toString(),
        Text.percent(accuracy),
        Text.millis(clientCpuMs),
        Text.bytes(bytes),
        String.format(Locale.ROOT, "%.0f%% (%.0f%%)", 100 * labelAccuracy, 100 * labelBaseline),
        String.format(Locale.ROOT, "%.1f dB (%.1f dB)", psnrDb, psnrBaselineDb),
        leaks == null ? "no verdict" : leaks ? "yes" : "none found");
  }
}

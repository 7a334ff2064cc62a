package dev.blindfold.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.result.Gate;
import dev.blindfold.core.Scheme;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SplitAuditIT {
  private static Finding named(List<Finding> findings, String name) {
    return findings.stream()
        .filter(finding -> finding.attack().equals(name))
        .findAny()
        .orElseThrow();
  }

  @Test
  void neitherShufflingNorASecondCutStopsAServerThatHoldsTheClient() {
    AuditResult result =
        Audits.of(
            Audits.model(
                Scheme.SPLIT,
                Map.of(
                    "cut",
                    "conv2",
                    "channels",
                    "8",
                    "lambda1",
                    "0.6",
                    "orders",
                    "3",
                    "second_cut",
                    "res2",
                    "epochs",
                    "10")),
            "rest",
            "undoing",
            "gradients",
            "pooled");
    assertThat(result.notRun()).noneMatch(AuditResult.NotRun::failed);
    assertThat(
            named(result.attacks(), "Running the rest of the network, holding client/")
                .mainScore()
                .value())
        .isEqualTo(result.accuracy().value());
    assertThat(
            result.succeeds(
                named(result.attacks(), "SRGAN A3 (undoing the shuffle, holding client/)")))
        .isTrue();
    assertThat(
            result.succeeds(
                named(result.attacks(), "SRGAN trained for 16 pooled queries, holding client/")))
        .isTrue();
    assertThat(
            named(result.simulated(), "Classifier on the gradients at the second cut")
                .mainScore()
                .value())
        .isGreaterThan(0.9);
    assertThat(result.verdict()).startsWith("This model leaks");
  }

  @Test
  void aLargeMeanStopsA1ButNotA3() {
    AuditResult result =
        Audits.of(
            Audits.model(
                Scheme.SPLIT,
                Map.of(
                    "cut",
                    "conv2",
                    "channels",
                    "8",
                    "noise",
                    "fixed",
                    "mean",
                    "20",
                    "sigma",
                    "0.01")),
            "srgan-a1",
            "srgan-a3");
    assertThat(
            result.succeeds(named(result.attacks(), "SRGAN A1 (clean features, holding client/)")))
        .isFalse();
    assertThat(result.succeeds(named(result.attacks(), "SRGAN A3 (normalised noisy features)")))
        .isTrue();
    assertThat(new Gate(1.0, null).failures(result)).containsExactly("only some attacks were run");
  }
}

package dev.blindfold.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.audit.report.page.Pages;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.result.Gate;
import dev.blindfold.client.internal.pad.Pad;
import dev.blindfold.core.Scheme;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AuditIT {
  private static List<String> successes(AuditResult result) {
    return result.attacks().stream().filter(result::succeeds).map(Finding::attack).toList();
  }

  @Test
  void noAttackerBeatsTheBlindOneOnPad() {
    AuditResult result = Audits.of(Scheme.PAD);
    assertThat(result.notRun()).isEmpty();
    assertThat(result.attacks()).hasSizeGreaterThan(25);
    assertThat(successes(result)).isEmpty();
    assertThat(result.verdict()).startsWith("No leak found");
    assertThat(result.leaksIfKnown()).isFalse();
  }

  @Test
  void noRoleOfMpcLearnsAnythingAloneAndTwoTogetherReadTheInput() {
    AuditResult result = Audits.of(Audits.model(Scheme.MPC, Map.of("architecture", "small")));
    assertThat(result.notRun()).isEmpty();
    assertThat(successes(result)).isEmpty();
    assertThat(result.attacks().stream().map(Finding::observer))
        .contains("the leader", "the follower", "the dealer");
    assertThat(result.controlObservers().getLast().mainScore().value()).isGreaterThan(25);
    assertThat(result.verdict()).startsWith("No leak found");
  }

  @Test
  void withMaskingOffTheySucceed() {
    AuditResult result = Audits.withPads(_ -> Audits.unmasked());
    assertThat(successes(result))
        .containsAll(
            result.attacks().stream()
                .map(Finding::attack)
                .filter(name -> !name.contains("gaps"))
                .toList());
    assertThat(result.images().mainScore().value()).isGreaterThan(25);
  }

  @Test
  void briefAudit_runsFewAttacksByDefaultAndGivesVerdict() {
    AuditResult result = Audits.runBriefDefault(Scheme.PAD);
    assertThat(result.attacks())
        .extracting(Finding::id)
        .containsExactlyInAnyOrder("classifier-received", "linear-decoder");
    assertThat(result.leaksIfKnown()).isFalse();
    assertThat(result.verdict()).contains("brief");
    assertThat(result.notRun())
        .extracting(AuditResult.NotRun::id)
        .contains("subtraction", "timing");
    assertThat(new Gate(1.0, null).failures(result)).singleElement().asString().contains("brief");
  }

  @Test
  void withOnePadReusedTheSubtractingAttackerSucceeds() {
    AuditResult result =
        Audits.withPads(
            fresh -> {
              Pad once = fresh.take(1).get(0);
              return count -> Collections.nCopies(count, once);
            },
            "subtraction");
    assertThat(successes(result)).filteredOn(name -> name.startsWith("Subtracting")).hasSize(2);
  }

  @Test
  void cspsGivesAwayLabelsImagesAndRepeats() {
    AuditResult result = Audits.of(Scheme.CSPS);
    assertThat(result.notRun())
        .as("csps has one round")
        .extracting(AuditResult.NotRun::id)
        .containsExactly("classifier-later");
    assertThat(successes(result))
        .contains(
            "Classifier on Fourier magnitudes",
            "Linking by Fourier magnitudes",
            "Phase retrieval (up to shift and half-turn)");
    assertThat(result.images().mainScore().value()).isGreaterThan(30);
    assertThat(result.plots()).hasSize(3);
    assertThat(result.attacks())
        .extracting(attack -> attack.id() + " " + attack.variant())
        .doesNotHaveDuplicates()
        .contains("linear-decoder pooled-4");
    assertThat(new String(Pages.report(List.of(result), Gate.NONE), UTF_8))
        .contains("UMAP of", "&lt;script&gt;")
        .doesNotContain("<script", "http:");
    assertThat(result.verdict()).startsWith("This model leaks");
  }

  @Test
  void aModelThatSendsNothingIsReportedAsSuch() {
    AuditResult result = Audits.of(Audits.model(Scheme.PAD, Map.of("architecture", "small")));
    assertThat(result.verdict()).startsWith("Inconclusive: no attack ran");
    assertThat(result.leaksIfKnown()).isNull();
    assertThat(result.cameToNothing()).isTrue();
    assertThat(result.headline(Finding.Goal.LABEL)).isNull();
    assertThat(new Gate(1.0, 100.0).failures(result))
        .singleElement()
        .asString()
        .contains("nothing is sent");
    assertThat(result.notRun()).isNotEmpty().noneMatch(AuditResult.NotRun::failed);
  }

  @Test
  void aGateJudgesTheUpperEndOfEachInterval() {
    AuditResult pad = Audits.of(Scheme.PAD);
    assertThat(new Gate(0.5, 25.0).failures(pad)).isEmpty();
    assertThat(new Gate(0.01, null).failures(pad))
        .as("so few inputs cannot show so small an advantage")
        .hasSize(1);
    assertThat(new Gate(0.5, 25.0).failures(Audits.of(Scheme.CSPS))).hasSize(2);
    assertThat(Gate.NONE.failures(Audits.of(Scheme.CSPS))).isEmpty();
  }

  @Test
  void aGateFailsIfTheControlDoesOrAnAttackBreaksDown() {
    AuditResult pad = Audits.of(Scheme.PAD);
    AuditResult hollow =
        new AuditResult(
            pad.model(),
            pad.checksum(),
            pad.kind(),
            pad.data(),
            pad.dataSha256(),
            pad.scored(),
            pad.classes(),
            pad.effort(),
            pad.utility(),
            null,
            pad.blind(),
            pad.blind(),
            List.of(),
            pad.attacks(),
            pad.simulated(),
            List.of(new AuditResult.NotRun("decoder", "Decoder", "no memory", true)),
            pad.plots(),
            pad.tables());
    assertThat(new Gate(1.0, null).failures(hollow))
        .satisfiesExactly(
            first -> assertThat(first).contains("Decoder broke down"),
            second -> assertThat(second).contains("sees the input"));
    assertThat(hollow.verdict()).startsWith("Inconclusive");
    assertThat(hollow.leaksIfKnown()).isNull();
    assertThat(hollow.cameToNothing()).isTrue();
  }
}

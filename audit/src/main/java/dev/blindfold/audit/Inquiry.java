package dev.blindfold.audit;

import static java.util.Objects.requireNonNull;

import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Need;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.truth.Controls;
import dev.blindfold.audit.truth.Judge;
import dev.blindfold.core.table.Columns;
import dev.blindfold.data.Coverage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.bytedeco.javacpp.PointerScope;
import org.jspecify.annotations.Nullable;

/** Lets the attackers at the recordings, runs the controls, and gathers the result. */
final class Inquiry implements AutoCloseable {
  private final PointerScope scope = new PointerScope();
  private final Recordings recordings;
  private final Campaign campaign;
  private final Workers workers;
  private final List<AuditResult.Table> tables = new ArrayList<>();
  private Learner.@Nullable Trained sighted;

  /** What was audited, and on what. */
  record Subject(
      String name,
      String checksum,
      AuditResult.Kind kind,
      String dataSha256,
      Coverage scored,
      @Nullable Columns columns) {}

  /** {@code reference} is the user's classifier of clean inputs, in place of one trained here. */
  Inquiry(Recordings recordings, Campaign campaign, Learner.@Nullable Trained reference) {
    this.recordings = recordings;
    this.campaign = campaign;
    this.workers = new Workers(recordings.known());
    this.sighted = reference;
  }

  /**
   * Attacks every observer's recording, and returns the first one's judge.
   *
   * @param keys each query's private key, for a scheme that has such keys
   */
  Judge attack(Function<Recordings.Recorded, int[]> keys) {
    if (sighted == null && recordings.known().has(Need.INPUTS)) {
      sighted = Controls.sighted(recordings.known());
    }
    List<Judge> judges = new ArrayList<>();
    for (Recordings.Recorded one : recordings.all()) {
      Judge judge =
          new Judge(one.known(), recordings.victims(), one.recording(), keys.apply(one), sighted);
      judges.add(judge);
      if (one.isControl()) {
        campaign.planControl(judge);
      } else {
        campaign.planAttacks(judge);
        ofAttribute(judge).ifPresent(campaign::planOnAttribute);
      }
    }
    campaign.planSimulations(judges.getFirst());
    campaign.run(workers);
    return judges.getFirst();
  }

  /** Adds a scheme's own plots and tables. */
  void add(Judge judge, List<Guess.Layout> layouts, List<AuditResult.Table> more) {
    layouts.forEach(layout -> campaign.plot(layout, judge));
    tables.addAll(more);
  }

  AuditResult result(Subject subject, Judge judge, AuditResult.@Nullable Utility utility) {
    if (subject.columns() != null) {
      tables.add(ColumnRecovery.table(subject.columns(), campaign.findings()));
    }
    return new AuditResult(
        subject.name(),
        subject.checksum(),
        subject.kind(),
        subject.scored().data(),
        subject.dataSha256(),
        subject.scored(),
        recordings.victims().classes(),
        judge.known().effort(),
        utility,
        ofAttribute(judge).map(other -> sensitive(judge, other)).orElse(null),
        Controls.blind(judge),
        sighted == null ? List.of(Controls.toldTheLabel(judge)) : Controls.sighted(judge, sighted),
        campaign.controls(),
        campaign.findings(),
        campaign.simulated(),
        campaign.notRun(),
        campaign.plots(),
        List.copyOf(tables));
  }

  private Optional<Judge> ofAttribute(Judge judge) {
    return Optional.ofNullable(recordings.sensitive())
        .map(
            attribute -> judge.about(attribute.name(), attribute.attackers(), attribute.victims()));
  }

  private AuditResult.Sensitive sensitive(Judge ofLabels, Judge ofAttribute) {
    Recordings.Sensitive attribute = requireNonNull(recordings.sensitive());
    return new AuditResult.Sensitive(
        attribute.name(),
        attribute.victims().classes(),
        Controls.blindOnLabels(ofAttribute),
        Controls.fromLabel(ofLabels, ofAttribute));
  }

  @Override
  public void close() {
    workers.close();
    scope.close();
  }
}

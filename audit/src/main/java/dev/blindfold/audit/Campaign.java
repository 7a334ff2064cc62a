package dev.blindfold.audit;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.GeneralAttacks;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Named;
import dev.blindfold.audit.attack.Need;
import dev.blindfold.audit.attack.View;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.scheme.Simulation;
import dev.blindfold.audit.scheme.Suite;
import dev.blindfold.audit.truth.Judge;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Progress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.bytedeco.javacpp.PointerScope;

/** Plans the chosen attacks on each observer, runs them, and collects what comes of them. */
final class Campaign {
  private final Suite scheme;
  private final Choice choice;
  private final Progress progress;
  private final List<Finding> findings = new ArrayList<>();
  private final List<Finding> simulated = new ArrayList<>();
  private final List<Finding> controls = new ArrayList<>();
  private final List<AuditResult.NotRun> notRun = new ArrayList<>();
  private final List<AuditResult.Plot> plots = new ArrayList<>();

  /** Each does an attack's work, on any thread, and gives back what files its outcome. */
  private final List<Supplier<Runnable>> planned = new ArrayList<>();

  Campaign(Suite scheme, Choice choice, Progress progress) {
    this.scheme = scheme;
    this.choice = choice;
    this.progress = progress;
  }

  void planAttacks(Judge judge) {
    planEach(choice.attacks(scheme), judge);
  }

  /** For a judge of an attribute, the attacks that can be taught one. */
  void planOnAttribute(Judge judge) {
    planEach(choice.attacks(scheme).stream().filter(Attack::learnsAnyLabel).toList(), judge);
  }

  private void planEach(List<Attack> attacks, Judge judge) {
    Knowledge known = judge.known();
    for (Attack attack : attacks) {
      Optional<Need> lacking = attack.needs().stream().filter(need -> !known.has(need)).findFirst();
      if (!attack.applies(known)) {
        if (!choice.texts().isEmpty() && choice.includes(attack)) {
          skip(attack, judge, "it does not apply to this model", false);
        }
      } else if (!choice.includes(attack)) {
        skip(attack, judge, choice.getExclusionReason(), false);
      } else if (!known.sees(View.RECEIVED)) {
        skip(attack, judge, AuditResult.NotRun.NOTHING_SENT, false);
      } else if (lacking.isPresent()) {
        skip(attack, judge, lacking.get().absence(), false);
      } else {
        plan(attack, judge, () -> attack.run(known, judge.recording().evidence()), findings);
      }
    }
  }

  /** Reads what a control observer sees, whichever attacks were chosen. */
  void planControl(Judge judge) {
    for (Attack attack : GeneralAttacks.plainReading()) {
      plan(
          attack,
          judge,
          () -> attack.run(judge.known(), judge.recording().evidence()).subList(0, 1),
          controls);
    }
  }

  void planSimulations(Judge judge) {
    for (Simulation simulation : scheme.simulations()) {
      simulation
          .obstacle(judge.known().model().manifest())
          .or(() ->
              choice.includes(simulation)
                  ? Optional.empty()
                  : Optional.of(choice.getExclusionReason()))
          .ifPresentOrElse(
              reason -> skip(simulation, judge, reason, false),
              () -> plan(simulation, judge, () -> simulation.run(judge), simulated));
    }
  }

  void run(Workers workers) {
    workers.run(planned).forEach(Runnable::run);
  }

  private void plan(
      Named attack, Judge judge, Supplier<List<Guess>> guessing, List<Finding> results) {
    planned.add(() -> attempt(attack, judge, guessing, results));
  }

  private Runnable attempt(
      Named attack, Judge judge, Supplier<List<Guess>> guessing, List<Finding> results) {
    String heading = heading(attack.title(), judge);
    long start = System.nanoTime();
    try (PointerScope scope = new PointerScope()) {
      List<Guess> guesses = guessing.get();
      double seconds = (System.nanoTime() - start) / 1e9;
      List<Finding> scored = new ArrayList<>();
      List<Guess.Layout> layouts = new ArrayList<>();
      for (Guess guess : guesses) {
        if (guess instanceof Guess.Layout layout) {
          layouts.add(layout);
        } else if (judge.hears(guess)) {
          scored.add(judge.score(attack.id(), guess, seconds));
        }
      }
      note(String.format(Locale.ROOT, "%s: %.1f s", heading, (System.nanoTime() - start) / 1e9));
      return () -> {
        results.addAll(scored);
        layouts.forEach(layout -> plot(layout, judge));
      };
    } catch (RuntimeException e) {
      // The report names it and a gate fails on it, but the other attacks still have their turn.
      note(heading + " could not run: " + BlindfoldException.reason(e));
      return () -> skip(attack, judge, BlindfoldException.reason(e), true);
    }
  }

  private synchronized void note(String line) {
    progress.note(line);
  }

  private void skip(Named attack, Judge judge, String reason, boolean failed) {
    notRun.add(
        new AuditResult.NotRun(
            judge.id(attack.id()), heading(attack.title(), judge), reason, failed));
  }

  void plot(Guess.Layout layout, Judge judge) {
    plots.add(
        new AuditResult.Plot(
            heading(layout.name(), judge),
            layout.points(),
            Arrays.copyOf(judge.labels(), layout.points().length)));
  }

  private static String heading(String title, Judge judge) {
    return Finding.heading(judge.title(title), judge.recording().observer());
  }

  List<Finding> findings() {
    return List.copyOf(findings);
  }

  List<Finding> simulated() {
    return List.copyOf(simulated);
  }

  List<Finding> controls() {
    return List.copyOf(controls);
  }

  List<AuditResult.NotRun> notRun() {
    return List.copyOf(notRun);
  }

  List<AuditResult.Plot> plots() {
    return List.copyOf(plots);
  }
}

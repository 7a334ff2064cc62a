package dev.blindfold.audit;

import static java.util.Objects.requireNonNull;

import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Labelled;
import dev.blindfold.audit.outside.RecordedQueries;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.truth.Recorder;
import dev.blindfold.data.SensitiveColumn;
import dev.blindfold.data.TrafficFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that was recorded for one audit, and the truth about it.
 *
 * @param all the first is the main observer's
 */
record Recordings(Labelled victims, List<Recorded> all, @Nullable Sensitive sensitive) {
  /** What one observer's attacker knows, and what it saw of the victims. */
  record Recorded(boolean isControl, Knowledge known, Recorder.Recording recording) {}

  /** Both sides' examples, with an attribute as their labels. */
  record Sensitive(String name, Labelled attackers, Labelled victims) {
    static Sensitive of(SensitiveColumn column, Cast cast, Labelled attackers, Labelled victims) {
      return new Sensitive(
          column.name(),
          new Labelled(column.values(), column.of(cast.attackers()), attackers.inputs()),
          new Labelled(column.values(), column.of(cast.victims()), victims.inputs()));
    }
  }

  /** Of traffic that was recorded elsewhere. */
  static Recordings of(TrafficFile file, RecordedQueries.Sides sides, Effort effort, long seed) {
    RecordedQueries.Side attacker = sides.attacker();
    RecordedQueries.Side victim = sides.victim();
    return new Recordings(
        victim.examples(),
        List.of(
            new Recorded(
                false,
                new Knowledge(attacker.examples(), attacker.traffic(), effort, seed, null),
                new Recorder.Recording(
                    Finding.SERVER, victim.traffic(), new int[0], new boolean[0]))),
        file.sensitive() == null
            ? null
            : new Sensitive(
                file.sensitive().name(),
                requireNonNull(attacker.sensitive()),
                requireNonNull(victim.sensitive())));
  }

  Knowledge known() {
    return all.getFirst().known();
  }
}

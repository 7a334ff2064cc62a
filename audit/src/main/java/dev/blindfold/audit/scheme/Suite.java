package dev.blindfold.audit.scheme;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.attack.FlatClassifier;
import java.util.List;

/** What one kind of traffic faces, beyond what all traffic does. */
public interface Suite {
  /** For traffic whose making is not known. */
  Suite OUTSIDE =
      new Suite() {
        @Override
        public List<Attack> attacks(Effort effort) {
          return List.of(new FlatClassifier());
        }
      };

  /** Its own attacks, beyond {@link GeneralAttacks}. Each says which models it applies to. */
  default List<Attack> attacks(Effort effort) {
    return List.of();
  }

  default List<Simulation> simulations() {
    return List.of();
  }
}

package dev.blindfold.audit.scheme;

import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Named;
import dev.blindfold.audit.truth.Judge;
import dev.blindfold.core.model.ClientManifest;
import java.util.List;
import java.util.Optional;

/**
 * An attack on traffic that a deployed model never sends. It makes that traffic up from the truth,
 * and counts towards no verdict.
 */
public interface Simulation extends Named {
  /** Why it cannot be run on this model, if so. */
  Optional<String> obstacle(ClientManifest model);

  List<Guess> run(Judge judge);
}

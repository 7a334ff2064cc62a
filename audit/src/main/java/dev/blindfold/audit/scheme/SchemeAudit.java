package dev.blindfold.audit.scheme;

import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.truth.Device;
import dev.blindfold.audit.truth.Judge;
import dev.blindfold.core.Backend;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.train.loop.Batches;
import java.util.List;

/** How one scheme is audited. Whatever takes a {@link Judge} may use the truth. */
public interface SchemeAudit extends Suite {
  /** The title of {@link #deviceAlone}. */
  String DEVICE_ALONE = "The device's network alone";

  /**
   * The scheme's device, which the audit closes. Its first observer's judge is given to the methods
   * below.
   *
   * @param device runs the graphs of the model's client folder
   * @param server runs those of its server folder
   */
  Device device(ClientFolder model, Graphs device, Graphs server);

  /**
   * About how many bytes one observer keeps of one query; by default, all that crosses the wire.
   */
  default double recordedBytes(ClientManifest model) {
    return model.graphs().stream()
        .mapToLong(graph -> graph.input().bytes() + graph.output().bytes())
        .sum();
  }

  /**
   * What the device achieves without a server, which shows whether the server's work buys anything.
   */
  Guess.Labels deviceAlone(Judge judge);

  /** Each query's private key, for a scheme that has such keys. */
  default int[] keys(Knowledge known, Batches victims, Evidence evidence) {
    return new int[0];
  }

  /** Plots that need a secret. */
  default List<Guess.Layout> layouts(Judge judge, Backend server) {
    return List.of();
  }

  /** Measurements that are not attacks. */
  default List<AuditResult.Table> tables(Judge judge) {
    return List.of();
  }

  /** Whether its report gives X, Y and Z, the split thesis's measure of a defence. */
  default boolean reportsXyz() {
    return false;
  }
}

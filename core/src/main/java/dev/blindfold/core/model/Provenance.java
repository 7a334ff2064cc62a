package dev.blindfold.core.model;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.JsonNode;

/**
 * Where a model came from.
 *
 * @param source the name of the training data or of the imported file
 * @param sourceSha256 the checksum of its contents
 * @param settings every setting of the training or import
 * @param results what was measured on the way, on validation data
 * @param versions of the software that made it
 * @param heldOut fingerprints of the examples kept from training, if the data had no test part;
 *     empty for a table, whose rows could be guessed and tested against them
 */
public record Provenance(
    String source,
    String sourceSha256,
    JsonNode settings,
    Map<String, Double> results,
    Map<String, String> versions,
    List<String> heldOut) {

  /** Blindfold's version, or "development" when it does not run from a jar. */
  public static String blindfoldVersion() {
    return Objects.requireNonNullElse(
        Provenance.class.getPackage().getImplementationVersion(), "development");
  }
}

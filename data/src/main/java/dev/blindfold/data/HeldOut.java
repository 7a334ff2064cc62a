package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Json;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.Provenance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The fingerprints of what a model was not trained on. Whoever has a row's can test a guess at that
 * row, so those of a table lie beside the model's two halves and in neither.
 */
public final class HeldOut {
  private HeldOut() {}

  /** The name of the file for data with this checksum. */
  public static String file(String dataSha256) {
    return "held-out-" + Sha256.of(dataSha256).substring(0, 8) + ".json";
  }

  /** Without that file, the training data itself divides as it did before. */
  public static List<String> of(ClientFolder model, Dataset data) {
    Provenance origin = model.manifest().provenance();
    if (data.table() == null || !origin.heldOut().isEmpty()) {
      return origin.heldOut();
    }
    Path file =
        model.folder().toAbsolutePath().normalize().resolveSibling(file(origin.sourceSha256()));
    if (Files.exists(file)) {
      try {
        return List.of(Json.readStrictly(Files.readAllBytes(file), String[].class, file));
      } catch (IOException e) {
        throw BadInputException.unreadable(file, e);
      }
    }
    return data.sha256().equals(origin.sourceSha256())
        ? Partition.forTraining(data, Integer.MAX_VALUE).heldOut()
        : List.of();
  }

  static List<String> notices(Dataset data, List<String> heldOut) {
    return data.table() != null && heldOut.isEmpty()
        ? List.of(
            "No row of this table is known to be from the model's training, so all are taken as"
                + " new. For a model that Blindfold trained, use the whole model folder, which"
                + " knows the rows that were held out")
        : List.of();
  }
}

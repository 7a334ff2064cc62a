package dev.blindfold.client.internal.hdc;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Json;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.GraphSpec;
import tools.jackson.databind.node.ObjectNode;

/**
 * How inputs become hashed hypervectors.
 *
 * @param models the number of item memories, and so of keys
 * @param zeros the share of elements that ternary quantisation sets to 0; with none it keeps 1 bit
 * @param masked the share of dimensions, at the end, that are always 0, as in Prive-HD
 * @param window the hash's s, its neighbours on each side; 0 for no hash
 * @param levelBits each feature is rounded to this many bits, 4 or 8
 * @param centre an input to take away before encoding, as bytes
 * @param temperature turns cosines into logits
 */
public record HdcPlan(
    int dimensions,
    int models,
    double zeros,
    double masked,
    int window,
    int levelBits,
    byte[] centre,
    double temperature) {
  public static final String FILE = "hdc.json";

  public static HdcPlan read(ClientFolder folder) {
    ObjectNode stored = Json.readStrictly(folder.read(FILE), ObjectNode.class, FILE);
    // The first release had no other precision.
    stored.putIfAbsent("level_bits", stored.numberNode(4));
    HdcPlan plan = Json.readStrictly(Json.MAPPER.writeValueAsBytes(stored), HdcPlan.class, FILE);
    ClientManifest manifest = folder.manifest();
    GraphSpec graph = manifest.graph(HdcProtocol.SIMILARITY);
    BadInputException.requireSound(
        plan.centre.length == Shapes.size(manifest.preprocessing().shape())
            && plan.dimensions == graph.input().bytes()
            && graph.output().type() == DataType.FP32
            && graph.output().bytes() == 4L * plan.models * manifest.classes().size()
            && plan.zeros >= 0
            && plan.zeros < 1
            && plan.masked >= 0
            && plan.masked < 1
            && (plan.levelBits == 4 || plan.levelBits == 8)
            && plan.window >= 0
            && plan.window <= plan.dimensions / 2,
        "the settings in " + FILE + " do not fit it");
    return plan;
  }

  public static String memoryFile(int key) {
    return "item-memory" + key + ".bin";
  }
}

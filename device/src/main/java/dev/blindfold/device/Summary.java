package dev.blindfold.device;

import static java.util.Objects.requireNonNull;

import dev.blindfold.core.Scheme;
import dev.blindfold.core.cost.Costs;
import dev.blindfold.core.cost.SchemeCosts;
import dev.blindfold.core.cost.Ways;
import dev.blindfold.core.cost.schemes.Estimates;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.LayerCost;
import dev.blindfold.core.model.Link;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.core.model.OutputKind;
import dev.blindfold.core.model.Provenance;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a model is and what a query costs, for one input.
 *
 * @param serverShare of the multiply-adds
 * @param estimatedMs on one core: running it all locally, the device's share, a pad, and latency on
 *     each link
 * @param pays whether the device does less than it would alone, its pad included
 * @param paysWithStock whether it does if another machine makes its pads
 * @param ways the device's time under each private way to run this network, if its layers are known
 * @param advice the {@code recommendation} and its reason, as a sentence
 */
public record Summary(
    Scheme scheme,
    String promise,
    String checksum,
    List<String> classes,
    Preprocessing preprocessing,
    ModelTask task,
    OutputKind output,
    List<LayerCost> layers,
    long multiplyAdds,
    double serverShare,
    long rounds,
    long bytesUp,
    long bytesDown,
    long padBytes,
    Map<String, Double> estimatedMs,
    boolean pays,
    boolean paysWithStock,
    String verdict,
    List<SchemeCosts.Party> parties,
    @Nullable Ways ways,
    Ways.Choice recommendation,
    String advice,
    Provenance provenance) {

  public static Summary of(ClientFolder folder) {
    ClientManifest model = folder.manifest();
    SchemeCosts costs = Estimates.of(folder);
    List<LayerCost> remote = costs.remote();
    long total = model.layers().stream().mapToLong(LayerCost::multiplyAdds).sum();
    Map<String, Double> millis = new LinkedHashMap<>();
    millis.put("local", costs.local());
    millis.put("device", costs.device());
    millis.put("pad", costs.pad());
    for (Link link : Link.values()) {
      millis.put(link.toString(), costs.latency(link));
    }
    Ways ways = costs.ways().orElse(null);
    Provenance made = model.provenance();
    return new Summary(
        model.scheme(),
        model.scheme().promise(),
        folder.checksum(),
        model.classes(),
        model.preprocessing(),
        model.output().task(),
        model.output(),
        model.layers(),
        total,
        LayerCost.serverShare(model.layers()),
        remote.size(),
        remote.stream().mapToLong(costs::bytesUp).sum(),
        remote.stream().mapToLong(costs::bytesDown).sum(),
        costs.padBytes(),
        millis,
        Costs.pays(costs.device() + costs.pad(), costs.local()),
        Costs.pays(costs.device(), costs.local()),
        verdict(costs),
        costs.parties(),
        ways,
        ways == null ? Ways.Choice.LOCAL : ways.choice(),
        Recommendation.sentence(ways, model.scheme()),
        new Provenance(
            made.source(),
            made.sourceSha256(),
            made.settings(),
            made.results(),
            made.versions(),
            List.of()));
  }

  private static String verdict(SchemeCosts costs) {
    String local = Text.millis(costs.local());
    String device = Text.millis(costs.device());
    if (costs.remote().isEmpty()) {
      return "Offloading does not pay: sending layers would save too little, so all of it"
          + " runs on the device (about "
          + local
          + ") and no input is sent. --offload all sends every layer anyway.";
    }
    String comparison =
        "a query costs the device about "
            + device
            + ", against "
            + local
            + " to run the whole model itself in floats";
    if (!Costs.pays(costs.device(), costs.local())) {
      return "Offloading does not pay: " + comparison + ".";
    }
    return "Offloading pays" + costs.whenItPays(comparison);
  }

  public void printVerdict(PrintWriter out) {
    Text.table(
        out,
        Stream.concat(
                Stream.of(List.of("For one input, about", "CPU", "Traffic", "Rounds")),
                parties.stream()
                    .map(party ->
                        List.of(
                            party.name(),
                            Text.millis(party.millis()),
                            Text.bytes((double) party.bytes()),
                            Text.count(party.rounds()))))
            .toList());
    out.println("With " + scheme + ", " + promise + ".");
    out.println(verdict);
    if (ways != null) {
      out.println();
      Text.table(out, Recommendation.table(ways));
    }
    out.println(advice);
  }

  void print(PrintWriter out, SchemeCosts costs) {
    Text.table(
        out,
        List.of(
            List.of("Scheme", scheme.toString()),
            List.of("Checksum", checksum),
            List.of("Made from", provenance.source()),
            List.of(
                "Settings",
                provenance.settings().properties().stream()
                    .filter(setting -> !setting.getValue().isNull())
                    .map(setting -> setting.getKey() + "=" + setting.getValue().asString(""))
                    .collect(Collectors.joining(" "))),
            List.of("Input", preprocessing.toString()),
            List.of("Output", output.describe(classes.size())),
            List.of(
                task == ModelTask.CLASSES ? "Classes" : "Names",
                classes.size()
                    + ": "
                    + String.join(", ", classes.subList(0, Math.min(10, classes.size())))
                    + (classes.size() > 10 ? ", ..." : ""))));
    out.println();
    List<List<String>> rows =
        new ArrayList<>(
            List.of(List.of("Layer", "Kind", "Runs on", "Multiply-adds", "Up", "Down")));
    for (LayerCost layer : layers) {
      rows.add(
          List.of(
              layer.name(),
              layer.kind(),
              layer.onServer() ? "server" : "device",
              Text.count(layer.multiplyAdds()),
              costs.remote().contains(layer) ? Text.bytes((double) costs.bytesUp(layer)) : "",
              costs.remote().contains(layer) ? Text.bytes((double) costs.bytesDown(layer)) : ""));
    }
    rows.add(
        List.of(
            "Total",
            "",
            Text.percent(serverShare) + " server",
            Text.count(multiplyAdds),
            Text.bytes((double) bytesUp),
            Text.bytes((double) bytesDown)));
    Text.table(out, rows);
    out.println();
    out.println(
        "Rounds: " + rounds + (padBytes > 0 ? "; one pad: " + Text.bytes((double) padBytes) : ""));
    out.println(
        "Expected latency"
            + (padBytes > 0 ? ", once the pad is made: " : ": ")
            + Arrays.stream(Link.values())
                .map(link ->
                    link + " " + Text.millis(requireNonNull(estimatedMs.get(link.toString()))))
                .collect(Collectors.joining(", ")));
    printVerdict(out);
  }
}

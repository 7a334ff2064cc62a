package dev.blindfold.audit.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.audit.report.page.Pages;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.result.Gate;
import dev.blindfold.core.Json;
import dev.blindfold.core.SafeFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The audits of one or more models, judged by a gate. */
public record Report(List<AuditResult> results, Gate gate) {
  public static final String PAGE = "index.html";
  private static final String JSON = "audit.json";

  /** Refuses a folder with anything in it but an earlier report. Call it before the long work. */
  public static void requireFree(Path folder) {
    if (!Files.isRegularFile(folder.resolve(JSON))) {
      SafeFiles.requireFree(folder);
    }
  }

  /** Writes the page and the JSON, replacing an earlier report's. */
  public void write(Path folder) {
    requireFree(folder);
    SafeFiles.replaceTogether(
        Map.of(
            folder.resolve(JSON),
            (Json.write(json()) + "\n").getBytes(UTF_8),
            folder.resolve(PAGE),
            Pages.report(results, gate)));
  }

  public boolean passes() {
    return results.stream().allMatch(result -> gate.failures(result).isEmpty());
  }

  /** One object for one model, and a list of them for several. */
  public JsonNode json() {
    List<ObjectNode> models = results.stream().map(this::json).toList();
    return models.size() == 1 ? models.get(0) : Json.MAPPER.createArrayNode().addAll(models);
  }

  private ObjectNode json(AuditResult result) {
    AuditResult.Utility utility = result.utility();
    ObjectNode json =
        Json.MAPPER
            .createObjectNode()
            .put("model", result.model())
            .put("checksum", result.checksum())
            .put("kind", result.kind().toString())
            .put("scheme", utility == null ? null : utility.scheme().toString())
            .put("data", result.data())
            .put("data_sha256", result.dataSha256())
            .put("effort", result.effort().toString())
            .put("verdict", result.verdict())
            .put("leaks", result.leaksIfKnown())
            .put(
                "accuracy",
                utility == null || utility.accuracy() == null ? null : utility.accuracy().value())
            .put("label_accuracy", result.headline(Finding.Goal.LABEL))
            .put("label_baseline", result.labels().baseline())
            .put("psnr_db", result.headline(Finding.Goal.IMAGE))
            .put("psnr_baseline_db", result.hasInputs() ? result.images().baseline() : null);
    json.set("sensitive", sensitive(result));
    json.set("strongest", strongest(result));
    json.set("scored", Json.MAPPER.valueToTree(result.scored()));
    ArrayNode attacks = json.putArray("attacks");
    result
        .attacks()
        .forEach(attack ->
            attacks.add(
                Json.MAPPER
                    .<ObjectNode>valueToTree(attack)
                    .put("p_corrected", result.correctedP(attack))
                    .put("beats_blind", result.succeeds(attack))));
    json.set("tables", Json.MAPPER.valueToTree(result.tables()));
    json.set("asides", Json.MAPPER.valueToTree(result.simulated()));
    if (utility != null && utility.reportsXyz()) {
      json.put("x", result.sighted().get(0).mainScore().value())
          .put("y", result.accuracy().value())
          .put("z", result.recognised().value());
    }
    json.set("not_run", Json.MAPPER.valueToTree(result.notRun()));
    ObjectNode controls = json.putObject("controls");
    controls.set("blind", Json.MAPPER.valueToTree(result.blind()));
    controls.set(
        "device_alone", utility == null ? null : Json.MAPPER.valueToTree(utility.deviceAlone()));
    controls.set("observers", Json.MAPPER.valueToTree(result.controlObservers()));
    controls.set("sighted", Json.MAPPER.valueToTree(result.sighted()));
    if (!gate.equals(Gate.NONE)) {
      json.set(
          "gate",
          Json.MAPPER
              .<ObjectNode>valueToTree(gate)
              .put("passed", gate.failures(result).isEmpty())
              .set("failures", Json.MAPPER.valueToTree(gate.failures(result))));
    }
    return json;
  }

  private static @Nullable JsonNode sensitive(AuditResult result) {
    AuditResult.Sensitive attribute = result.sensitive();
    if (attribute == null) {
      return null;
    }
    return Json.MAPPER
        .createObjectNode()
        .put("name", attribute.name())
        .put("leaks", result.leaks(Finding.Goal.SENSITIVE))
        .put("accuracy", result.headline(Finding.Goal.SENSITIVE))
        .put(
            "baseline",
            result.strongest(Finding.Goal.SENSITIVE).orElse(attribute.blind()).baseline())
        .put("from_label", attribute.fromLabel().mainScore().value())
        .set("values", Json.MAPPER.valueToTree(attribute.values()));
  }

  /** For each goal, the attack behind its headline, as scored on inputs that did not choose it. */
  private static JsonNode strongest(AuditResult result) {
    ObjectNode json = Json.MAPPER.createObjectNode();
    for (Finding.Goal goal : Finding.Goal.values()) {
      result
          .strongest(goal)
          .ifPresent(attack -> json.set(goal.toString(), Json.MAPPER.valueToTree(attack)));
    }
    return json;
  }
}

package dev.blindfold.audit.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.audit.Audit;
import dev.blindfold.audit.report.Report;
import dev.blindfold.audit.report.page.Pages;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.result.Gate;
import dev.blindfold.audit.result.SweepPoint;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Json;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.data.Dataset;
import dev.blindfold.train.Training;
import dev.blindfold.train.TrainingRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Trains and audits a model for each value of one setting. Finished points, models and epochs are
 * kept in the sweep's folder, so running it again goes on where it stopped.
 */
public record Sweep(TrainingRequest base, String setting, List<String> values, Audit audit) {
  private static final String DESCRIPTION = "sweep-settings.json";
  private static final String POINT = "point.json";

  public Sweep {
    if (values.isEmpty() || values.stream().distinct().count() < values.size()) {
      throw new BadInputException("a sweep needs values, each of them once");
    }
  }

  /**
   * Every finished point of the folder: those of earlier runs, and then those of {@code values}.
   */
  public List<SweepPoint> run(Dataset data, Path folder) {
    values.forEach(value -> Training.check(data, request(value)));
    audit.check(base.scheme(), data);
    claim(data, folder);
    List<SweepPoint> points = new ArrayList<>(finished(folder));
    points.removeIf(point -> values.contains(point.value()));
    values.forEach(value -> points.add(point(data, value, folder.resolve(folderName(value)))));
    List<String> links =
        points.stream().map(point -> folderName(point.value()) + "/report/" + Report.PAGE).toList();
    SafeFiles.replaceTogether(
        Map.of(
            folder.resolve("sweep.json"),
            (Json.write(points) + "\n").getBytes(UTF_8),
            folder.resolve(Report.PAGE),
            Pages.sweep(setting, points, links)));
    return points;
  }

  /** From the oldest. A run that was stopped has finished points that no page lists yet. */
  private static List<SweepPoint> finished(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .map(entry -> entry.resolve(POINT))
          .filter(Files::isRegularFile)
          .sorted(
              Comparator.<Path>comparingLong(file -> file.toFile().lastModified())
                  .thenComparing(Comparator.naturalOrder()))
          .map(file -> Json.read(file, SweepPoint.class))
          .toList();
    } catch (IOException e) {
      throw BadInputException.unreadable(folder, e);
    }
  }

  /** Points made under other settings must not be mixed in. More values may be added. */
  private void claim(Dataset data, Path folder) {
    byte[] description =
        Json.write(
                new TreeMap<>(
                    Map.of(
                        "data",
                        data.sha256(),
                        "setting",
                        setting,
                        "training",
                        request("").toString(),
                        "audit",
                        audit.effort()
                            + " "
                            + audit.limit()
                            + " "
                            + audit.only()
                            + " "
                            + (audit.reference() == null
                                ? ""
                                : ClientFolder.open(audit.reference()).checksum()))))
            .getBytes(UTF_8);
    Path file = folder.resolve(DESCRIPTION);
    if (!Files.exists(file)) {
      SafeFiles.createFolder(folder, Map.of(DESCRIPTION, description));
    } else if (!Json.read(file, JsonNode.class)
        .equals(Json.read(description, JsonNode.class, DESCRIPTION))) {
      throw new BadInputException(
          folder + " holds a sweep with other data or settings; choose another folder");
    }
  }

  private SweepPoint point(Dataset data, String value, Path folder) {
    if (Files.exists(folder.resolve(POINT))) {
      return Json.read(folder.resolve(POINT), SweepPoint.class);
    }
    audit.progress().note("Sweeping " + setting + "=" + value);
    Path model = folder.resolve("model");
    if (!Files.exists(model)) {
      Training.run(data, request(value), model, audit.progress());
    }
    AuditResult result = audit.run(model, data);
    new Report(List.of(result), Gate.NONE).write(folder.resolve("report"));
    Double psnr = result.headline(Finding.Goal.IMAGE);
    SweepPoint point =
        new SweepPoint(
            value,
            result.accuracy().value(),
            result.headline(Finding.Goal.LABEL),
            result.labels().baseline(),
            psnr,
            result.images().baseline(),
            psnr == null ? null : result.recognised().value());
    SafeFiles.replace(folder.resolve(POINT), Json.write(point).getBytes(UTF_8));
    return point;
  }

  private TrainingRequest request(String value) {
    Map<String, String> settings = new TreeMap<>(base.settings());
    settings.put(setting, value);
    return new TrainingRequest(
        base.scheme(), base.preset(), settings, base.limit(), base.size(), base.seed(), true);
  }

  private String folderName(String value) {
    return (setting + "-" + value).replaceAll("[^\\w.+-]", "_");
  }
}

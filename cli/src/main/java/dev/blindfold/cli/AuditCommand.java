package dev.blindfold.cli;

import dev.blindfold.audit.Audit;
import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.report.Report;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Gate;
import dev.blindfold.core.BadInputException;
import dev.blindfold.device.Subcommand;
import dev.blindfold.device.Text;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "audit",
    description =
        "Play the untrusted server against models, encoders or recorded traffic, and report what it"
            + " learns.")
final class AuditCommand extends Subcommand {
  private static final int GATE_FAILED = 3;
  private static final int NO_VERDICT = 4;

  @CommandLine.Parameters(
      arity = "1..*",
      paramLabel = "MODEL",
      description =
          "A model folder, an .onnx file whose output a device sends, or an .npz of recorded"
              + " traffic; several are compared side by side.")
  List<Path> models;

  @CommandLine.ArgGroup(exclusive = false)
  @Nullable DataOptions data;

  @Option(
      names = "--sensitive",
      paramLabel = "COLUMN",
      description = "Also try to read this column of a table, or this array of an .npz.")
  @Nullable String sensitive;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "REPORT",
      description = "The folder for index.html and audit.json.")
  Path out;

  @Mixin AttackOptions attacks;
  @Mixin PixelOptions pixels;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Use at most N training and N test images.")
  int limit = Integer.MAX_VALUE;

  @Option(
      names = "--max-label-advantage",
      paramLabel = "SHARE",
      description =
          "Exit with 3 if an attacker's accuracy may exceed a blind guess by more than this, such"
              + " as 0.05. A gate implies full effort.")
  @Nullable Double maxLabelAdvantage;

  @Option(
      names = "--max-psnr",
      paramLabel = "DB",
      description = "Exit with 3 if an attacker's median PSNR may exceed this.")
  @Nullable Double maxPsnr;

  @Option(
      names = "--max-sensitive-advantage",
      paramLabel = "SHARE",
      description =
          "As --max-label-advantage, for the sensitive attribute (default: the same limit).")
  @Nullable Double maxSensitiveAdvantage;

  @Override
  public Integer call() {
    Gate gate = new Gate(maxLabelAdvantage, maxPsnr, maxSensitiveAdvantage);
    if (!gate.equals(Gate.NONE) && !attacks.only.isEmpty()) {
      throw new BadInputException("a gate needs every attack, so it does not go with --only");
    }
    Audit audit =
        new Audit(
            gate.equals(Gate.NONE) ? attacks.effort : Effort.FULL,
            limit,
            attacks.only,
            attacks.reference,
            progress());
    Report.requireFree(out);
    Report report;
    try (AuditSubjects subjects = new AuditSubjects(audit, gate, data, pixels, sensitive)) {
      models.forEach(subjects::add);
      report = new Report(subjects.run(), gate);
    }
    report.write(out);
    print(
        report.json(),
        () -> {
          for (AuditResult result : report.results()) {
            out().println(Text.safe(result.model()) + ": " + Text.safe(result.verdict()));
            result.scored().lines().forEach(line -> out().println("  " + Text.safe(line)));
            gate.failures(result)
                .forEach(failure -> out().println("  Gate failed: " + Text.safe(failure)));
          }
          if (!gate.equals(Gate.NONE) && report.passes()) {
            out().println("The gate passed.");
          }
          out()
              .println(
                  "A failed attack proves nothing. The report is "
                      + Text.safe(out.resolve(Report.PAGE)));
        });
    if (!report.passes()) {
      return GATE_FAILED;
    }
    return report.results().stream().anyMatch(AuditResult::cameToNothing) ? NO_VERDICT : 0;
  }
}

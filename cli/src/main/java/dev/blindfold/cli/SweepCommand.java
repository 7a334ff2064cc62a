package dev.blindfold.cli;

import dev.blindfold.audit.Audit;
import dev.blindfold.audit.report.Report;
import dev.blindfold.audit.result.SweepPoint;
import dev.blindfold.audit.sweep.Sweep;
import dev.blindfold.core.BadInputException;
import dev.blindfold.device.Subcommand;
import dev.blindfold.device.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sweep",
    description = "Train and audit over values of one setting, and plot accuracy against leakage.")
final class SweepCommand extends Subcommand {
  @Option(
      names = "--vary",
      required = true,
      paramLabel = "NAME=A,B,C",
      description = "The setting and its values.")
  String vary;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "The sweep's folder. If it holds an unfinished sweep, that goes on.")
  Path out;

  @Mixin TrainingOptions training;

  @Mixin AttackOptions attacks;

  @Override
  public Integer call() {
    int equals = vary.indexOf('=');
    if (equals < 1) {
      throw new BadInputException(
          "--vary takes a setting and its values, such as lambda1=2,4,8, not " + vary);
    }
    String setting = vary.substring(0, equals).replace('-', '_');
    List<String> values =
        Pattern.compile(",").splitAsStream(vary.substring(equals + 1)).map(String::strip).toList();
    Audit audit =
        new Audit(
            attacks.effort,
            Math.max(Audit.MIN_EXAMPLES, training.limit),
            attacks.only,
            attacks.reference,
            progress());
    List<SweepPoint> points =
        new Sweep(training.request(true), setting, values, audit)
            .run(training.data.read(progress()), out);
    return print(
        points,
        () -> {
          List<List<String>> rows =
              new ArrayList<>(
                  List.of(Stream.concat(Stream.of(setting), SweepPoint.COLUMNS.stream()).toList()));
          points.forEach(point ->
              rows.add(Stream.concat(Stream.of(point.value()), point.cells().stream()).toList()));
          Text.table(out(), rows);
          out().println("The plots are in " + Text.safe(out.resolve(Report.PAGE)));
        });
  }
}

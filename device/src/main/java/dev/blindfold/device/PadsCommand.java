package dev.blindfold.device;

import dev.blindfold.client.Endpoint;
import dev.blindfold.client.PadStock;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.UserFolders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "pads",
    description = "Show, make, fetch, export or import a pad model's one-time pads.")
public final class PadsCommand extends Subcommand {
  @CommandLine.Parameters(
      paramLabel = "MODEL",
      description = "The model folder, or its client/ half.")
  Path model;

  @Option(
      names = "--count",
      paramLabel = "N",
      description =
          "Add N pads to the stock, or export them. Without it, show the stock and this device's"
              + " name.")
  @Nullable Integer count;

  @Option(
      names = "--from",
      paramLabel = "URL",
      description = "Have a second provider make them. It must not collude with the server.")
  @Nullable String from;

  @Mixin AccessOptions access;

  @Option(
      names = "--export",
      paramLabel = "FILE",
      description = "Write them to a new file for one other device.")
  @Nullable Path export;

  @Option(names = "--for", paramLabel = "DEVICE", description = "That device's name.")
  @Nullable String device;

  @Option(
      names = "--import",
      paramLabel = "FILE",
      description = "Add the pads that were exported for this device.")
  @Nullable Path imported;

  @Option(
      names = "--by",
      paramLabel = "DEVICE",
      description = "The machine that exported them. It is needed for that machine's first file.")
  @Nullable String maker;

  /** What {@code --json} prints. */
  record Stock(
      long count, long padBytes, Map<String, Long> byProvider, String device, String folder) {}

  @Override
  public Integer call() {
    requireOneJob();
    Endpoint provider = access.endpoint(from, "--from");
    PadStock stock = PadStock.open(model, UserFolders.state(), progress());
    String done = act(stock, provider);
    Map<String, Long> byProvider = stock.countByProvider();
    Stock shown =
        new Stock(
            byProvider.values().stream().mapToLong(Long::longValue).sum(),
            stock.padBytes(),
            byProvider,
            stock.device(),
            stock.folder().toString());
    return print(
        shown,
        () -> {
          if (!done.isEmpty()) {
            out().println(done);
          }
          Text.table(out(), rows(shown));
        });
  }

  private String act(PadStock stock, @Nullable Endpoint provider) {
    if (imported != null) {
      PadStock.Received received = stock.importFrom(imported, maker);
      return "Imported " + pads(received.count()) + ", exported by " + received.maker();
    }
    if (count == null) {
      return "";
    }
    if (export != null && device != null) {
      stock.export(count, export, device, provider);
      return "Exported " + pads(count) + " to " + Text.safe(export);
    }
    if (provider == null) {
      stock.make(count);
    } else {
      stock.fetch(count, provider);
    }
    return "Added " + pads(count);
  }

  private static String pads(long number) {
    return Text.count(number) + (number == 1 ? " pad" : " pads");
  }

  private void requireOneJob() {
    refuseIf(
        imported != null && (count != null || from != null || export != null),
        "--import goes with none of --count, --from and --export");
    refuseIf(maker != null && imported == null, "--by goes with --import");
    refuseIf(
        (export == null) != (device == null),
        "--export FILE and --for DEVICE go together; blindfold pads MODEL shows a device's name");
    refuseIf(count == null && (from != null || export != null), "say how many pads with --count");
  }

  private static void refuseIf(boolean wrong, String message) {
    if (wrong) {
      throw new BadInputException(message);
    }
  }

  private static List<List<String>> rows(Stock stock) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "In stock",
            stock.padBytes() == 0
                ? "none are needed: this model runs wholly on the device"
                : pads(stock.count()) + " of " + Text.bytes((double) stock.padBytes())));
    stock.byProvider().entrySet().stream()
        .filter(made -> !made.getKey().equals(PadStock.NO_PROVIDER))
        .forEach(made ->
            rows.add(
                List.of(
                    "",
                    Text.count(made.getValue())
                        + " from "
                        + made.getKey()
                        + ", and never spent there")));
    rows.add(List.of("Folder", stock.folder()));
    rows.add(List.of("Device", stock.device()));
    return rows;
  }
}

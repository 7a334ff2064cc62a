package dev.blindfold.audit;

import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.scheme.PadAudit;
import dev.blindfold.audit.scheme.SchemeAudit;
import dev.blindfold.client.internal.pad.Pad;
import dev.blindfold.client.internal.pad.PadSource;
import dev.blindfold.core.Progress;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.image.Image;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.Example;
import dev.blindfold.testkit.TestBudget;
import dev.blindfold.train.Training;
import dev.blindfold.train.TrainingRequest;
import dev.blindfold.train.net.Torch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.bytedeco.pytorch.global.torch;

/** Small audits of small models, on bars whose place gives their class. Each is run once. */
public final class Audits {
  public static final List<String> CLASSES =
      List.of("<script>document.title='run'</script>", "<img src=\"/fetched\">", "plain & simple");

  private static final Effort EFFORT = TestBudget.IS_SLOW ? Effort.QUICK : Effort.BRIEF;

  private static final Path ROOT = Path.of("target", "test-models-" + UUID.randomUUID());

  private static final Dataset DATA = bars();
  private static final Map<Scheme, AuditResult> RESULTS = new EnumMap<>(Scheme.class);

  static {
    // These networks are too small for a second thread to help, and on a busy machine it hurts.
    Torch.seed(0);
    torch.set_num_threads(1);
  }

  private Audits() {}

  private static Dataset bars() {
    Random random = new Random(20);
    List<Example> examples =
        IntStream.range(0, 600)
            .mapToObj(i -> {
              byte[] pixels = new byte[144];
              for (int at = 0; at < 144; at++) {
                int row = at / 12 - 3;
                int column = at % 12 - 3;
                boolean inside = row >= 0 && row < 6 && column >= 0 && column < 6;
                pixels[at] =
                    (byte)
                        (inside
                                && (i % 3 == 0
                                    ? row < 2
                                    : i % 3 == 1 ? column < 2 : Math.abs(row - column) < 2)
                            ? random.nextInt(100, 256)
                            : 0);
              }
              return new Example(i % 3, i, () -> new Image(1, 12, 12, pixels));
            })
            .toList();
    return new Dataset(
        "<b>bars</b>", CLASSES, examples.subList(0, 400), List.of(), examples.subList(400, 600));
  }

  static Path model(Scheme scheme, Map<String, String> settings) {
    Path model = ROOT.resolve(scheme + "-" + Integer.toHexString(settings.hashCode()));
    Map<String, String> small =
        new HashMap<>(
            Map.of(
                "epochs",
                "3",
                scheme == Scheme.HDC ? "cell" : "width",
                scheme == Scheme.HDC ? "1" : "4"));
    small.putAll(settings);
    return Files.exists(model)
        ? model
        : Training.run(DATA, TrainingRequest.of(scheme, small), model, Progress.SILENT)
            .folder()
            .getParent();
  }

  public static Path model(Scheme scheme) {
    return model(
        scheme,
        scheme == Scheme.PAD ? Map.of("architecture", "small", "offload", "all") : Map.of());
  }

  public static AuditResult of(Scheme scheme) {
    return RESULTS.computeIfAbsent(scheme, key -> of(model(scheme)));
  }

  /** Runs the few attacks that a brief audit has by default. */
  public static AuditResult runBriefDefault(Scheme scheme) {
    return new Audit(Effort.BRIEF).run(model(scheme), DATA);
  }

  static AuditResult of(Path model, String... only) {
    return audit(only).run(model, DATA);
  }

  /** With the budget that the timing attack needs. */
  public static AuditResult runAtQuickEffort(Path model, SchemeAudit scheme, String... only) {
    return new Audit(Effort.QUICK, 100, List.of(only), null, Progress.SILENT)
        .run(model, DATA, Optional.empty(), scheme);
  }

  /** An audit of the pad model, with its source of pads swapped for a broken one. */
  static AuditResult withPads(UnaryOperator<PadSource> breakage, String... only) {
    return of(model(Scheme.PAD), new PadAudit(breakage), only);
  }

  public static AuditResult of(Path model, SchemeAudit scheme, String... only) {
    return audit(only).run(model, DATA, Optional.empty(), scheme);
  }

  private static Audit audit(String... only) {
    // Every title contains the empty string, so it selects the attacks that a brief audit omits
    // too.
    return new Audit(
        EFFORT, 200, only.length == 0 ? List.of("") : List.of(only), null, Progress.SILENT);
  }

  /** Pads that hide nothing. */
  public static PadSource unmasked() {
    Pad none =
        new Pad() {
          @Override
          public void mask(int layer, byte[] out, int offset, int length) {
            Arrays.fill(out, offset, offset + length, (byte) 0);
          }

          @Override
          public void product(int layer, int[] out) {
            Arrays.fill(out, 0);
          }
        };
    return count -> Collections.nCopies(count, none);
  }
}

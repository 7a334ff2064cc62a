package dev.blindfold.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.report.Report;
import dev.blindfold.audit.report.page.Pages;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.result.Gate;
import dev.blindfold.audit.score.Interval;
import dev.blindfold.core.Progress;
import dev.blindfold.data.TrafficFile;
import dev.blindfold.testkit.Npz;
import dev.blindfold.train.loop.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Audits of what some other product sent. */
class TrafficIT {
  private static final int COUNT = 360;
  private static final int SIDE = 4;
  private static final int LENGTH = SIDE * SIDE;

  @TempDir Path folder;

  private final Random random = new Random(3);
  private final byte[] labels = new byte[COUNT];
  private final byte[] inputs = new byte[COUNT * LENGTH];
  private final byte[] pad = new byte[inputs.length];

  /** Noise, with the line that the label names bright. */
  TrafficIT() {
    random.nextBytes(pad);
    for (int at = 0; at < inputs.length; at++) {
      labels[at / LENGTH] = (byte) (at / LENGTH % 3);
      inputs[at] =
          (byte) (random.nextInt(100) + (at % LENGTH / SIDE == labels[at / LENGTH] ? 150 : 0));
    }
  }

  private static byte[] bytes(int count, IntUnaryOperator value) {
    byte[] bytes = new byte[count];
    for (int at = 0; at < count; at++) {
      bytes[at] = (byte) value.applyAsInt(at);
    }
    return bytes;
  }

  private AuditResult audit(byte[] sent, Map<String, byte[]> more, String... only)
      throws IOException {
    Map<String, byte[]> arrays = new HashMap<>(more);
    arrays.put("sent", Npz.array("|u1", sent, COUNT, LENGTH));
    arrays.put("labels", Npz.array("|u1", labels, COUNT));
    return new Audit(Effort.QUICK, COUNT, List.of(only), null, Progress.SILENT)
        .run(TrafficFile.open(Npz.write(folder.resolve("t.npz"), arrays), null));
  }

  private Map<String, byte[]> withInputs() {
    return Map.of("inputs", Npz.array("|u1", inputs, COUNT, SIDE, SIDE));
  }

  @Test
  void aSecretShuffleGivesAwayLabelsAndImages() throws IOException {
    int[] order = Trainer.shuffled(LENGTH, random);
    byte[] sent = bytes(inputs.length, at -> inputs[at - at % LENGTH + order[at % LENGTH]]);

    AuditResult result = audit(sent, withInputs(), "classifier-received", "linear-decoder");

    assertThat(result.verdict()).startsWith("This traffic leaks");
    assertThat(result.labels().mainScore().value()).isGreaterThan(0.95);
    assertThat(result.images().mainScore().value()).isGreaterThan(40);
    assertThat(result.labels().count()).as("the inputs that did not choose it").isEqualTo(80);
    assertThat(new String(Pages.report(List.of(result), Gate.NONE), UTF_8))
        .contains("rebuilt the inputs almost exactly", "Best recovered");
  }

  @Test
  void aOneTimePadIsNoLeakAndAGateCannotPassOnImagesThatItNeverSaw() throws IOException {
    AuditResult result = audit(bytes(inputs.length, at -> inputs[at] ^ pad[at]), Map.of());

    assertThat(result.leaksIfKnown()).isFalse();
    assertThat(result.notRun())
        .extracting(AuditResult.NotRun::id)
        .contains("linear-decoder", "linking");
    assertThat(new Gate(0.3, null).failures(result)).isEmpty();
    assertThat(new Gate(null, 90.0).failures(result))
        .singleElement()
        .asString()
        .contains("no array inputs");
    JsonNode json = new Report(List.of(result), Gate.NONE).json();
    assertThat(Stream.of("scheme", "accuracy", "psnr_db", "sensitive").map(json::get))
        .allMatch(JsonNode::isNull);
    assertThat(new String(Pages.report(List.of(result), Gate.NONE), UTF_8))
        .contains("found nothing");
  }

  @Test
  void anAttributeCanLeakWhereTheLabelDoesNot() throws IOException {
    byte[] ages = bytes(COUNT, _ -> random.nextInt(18, 90));
    byte[] sent = bytes(pad.length, at -> at % LENGTH == 0 ? ages[at / LENGTH] : pad[at]);

    AuditResult result =
        audit(sent, Map.of("sensitive", Npz.array("|u1", ages, COUNT)), "classifier-received");

    assertThat(result.leaks(Finding.Goal.LABEL)).isFalse();
    assertThat(result.headline(Finding.Goal.SENSITIVE)).isGreaterThan(0.8);
    assertThat(result.sensitive().values()).hasSize(2).first().asString().startsWith("at most");
    assertThat(result.sensitive().fromLabel().mainScore().value()).isLessThan(0.65);
    assertThat(new Gate(0.3, null).failures(result))
        .anyMatch(failure -> failure.contains("for sensitive"));
    assertThat(new Gate(0.3, null, 0.6).failures(result))
        .containsExactly("only some attacks were run");
  }

  @Test
  void theLuckiestOfManyBlindAttacksIsNotScoredOnItsLuck() {
    Function<Double, Finding.Part> part =
        share -> new Finding.Part(100, Interval.share(share, 100), 0.1);
    BiFunction<Double, Double, Finding> attack =
        (choosing, scoring) ->
            new Finding(
                "id",
                "",
                Finding.SERVER,
                "guess",
                Finding.Goal.LABEL,
                200,
                "",
                0,
                Map.of(Finding.ACCURACY, Interval.share((choosing + scoring) / 2, 200)),
                0.1,
                1,
                new Finding.Parts(part.apply(choosing), part.apply(scoring)),
                List.of(),
                new double[0]);

    Finding chosen =
        Finding.strongest(List.of(attack.apply(0.1, 0.3), attack.apply(0.2, 0.09))).orElseThrow();

    assertThat(chosen.mainScore().value()).isEqualTo(0.09);
  }
}

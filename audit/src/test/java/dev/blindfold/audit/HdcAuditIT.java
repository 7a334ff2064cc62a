package dev.blindfold.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.audit.hdc.Preimages;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.client.internal.hdc.Encoder;
import dev.blindfold.core.Scheme;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class HdcAuditIT {
  @Test
  void theKeyTheLabelAndTheImageAllLeak() {
    AuditResult result =
        Audits.of(
            Audits.model(Scheme.HDC, Map.of("dimensions", "2000", "models", "3")),
            "cosine",
            "paper's",
            "one key");
    assertThat(result.notRun()).noneMatch(AuditResult.NotRun::failed);
    assertThat(result.strongest(Finding.Goal.KEY).orElseThrow().mainScore().value())
        .isGreaterThan(0.98);
    assertThat(result.labels().mainScore().value()).isGreaterThan(0.95);
    assertThat(result.images().attack()).isEqualTo("Decoder trained for one key");
    assertThat(result.succeeds(result.images())).isTrue();
    double[] first = result.tables().get(0).rows().get("Model 1");
    assertThat(first[0]).isGreaterThan(0.95).isGreaterThan(Math.min(first[1], first[2]));
  }

  @Property(tries = 10, seed = "26")
  void everySymbolThatEnumerationFixesIsRight(@ForAll long seed) {
    int[] plain = new Random(seed).ints(500, -1, 2).toArray();
    Preimages preimages = Preimages.of(Encoder.hash(plain, 1));
    assertThat(preimages.fixed()).isGreaterThan(30);
    assertThat(IntStream.range(0, 500))
        .allMatch(
            i -> preimages.symbols()[i] == Preimages.UNKNOWN || preimages.symbols()[i] == plain[i]);
  }
}

package dev.blindfold.core.cost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.model.LayerCost;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaysTest {
  @ParameterizedTest
  @CsvSource({
    // A tiny network; a wide one; one whose pad costs what it saves; and that one with attention.
    "100000,1000,true,LOCAL",
    "4000000000,100000,true,PAD",
    "1000000000,1000000,true,MPC",
    "1000000000,1000000,false,LOCAL"
  })
  void theFewestServersThatSaveMuchAreRecommended(
      long multiplyAdds, long values, boolean suitsMpc, Ways.Choice expected) {
    List<LayerCost> layers =
        List.of(new LayerCost("layer1", "conv", true, multiplyAdds, 1000, values, values));
    assertThat(
            Ways.of(layers, layers, new OtherWork(0, 0, 0, 0, suitsMpc), new int[] {3, 224, 224})
                .orElseThrow()
                .choice())
        .isEqualTo(expected);
  }
}

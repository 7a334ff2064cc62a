package dev.blindfold.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.image.Image;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ExampleSpoolTest {
  @Property(tries = 30, seed = "30")
  void examplesComeBackAlikeFromMemoryAndFromDisk(
      @ForAll @IntRange(max = 3000) int memory, @ForAll long seed) throws IOException {
    Random random = new Random(seed);
    ExampleSpool spool = new ExampleSpool(memory);
    Map<Example, byte[]> stored = new HashMap<>();
    for (int i = 0; i < 50; i++) {
      byte[] pixels = new byte[1 + random.nextInt(100)];
      random.nextBytes(pixels);
      stored.put(spool.image(i, new Image(1, 1, pixels.length, pixels)), pixels);
    }
    stored.entrySet().parallelStream()
        .forEach(entry -> assertThat(entry.getKey().image().pixels()).isEqualTo(entry.getValue()));
  }
}

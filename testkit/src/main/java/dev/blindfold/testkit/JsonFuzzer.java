package dev.blindfold.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Random;
import org.assertj.core.api.ThrowingConsumer;
import tools.jackson.databind.JsonNode;

/** Checks a reader of JSON against seeded mutations of a valid document. */
public final class JsonFuzzer {
  /** A manifest's training settings are free-form JSON. */
  private static final String FREE_FORM = "/provenance/settings";

  private JsonFuzzer() {}

  /**
   * Asserts that {@code reader} accepts {@code valid}, rejects each mutation that turns an object,
   * an array or a scalar into another of the three, and gives a clear error for any that it
   * rejects.
   */
  public static void assertRejectsMutations(
      JsonNode valid, long seed, int iterations, ThrowingConsumer<JsonNode> reader) {
    reader.accept(valid);
    Random random = new Random(seed);
    int structuralCount = 0;
    for (int i = 0; i < iterations; i++) {
      Mutations.JsonMutation mutation = Mutations.mutateJson(valid, random);
      JsonNode before = valid.at(mutation.pointer());
      JsonNode after = mutation.document().at(mutation.pointer());
      String context = mutation.pointer() + " = " + after;
      Throwable failure = catchThrowable(() -> reader.accept(mutation.document()));
      Mutations.assertClear(failure, context);
      if (isStructuralChange(before, after) && !mutation.pointer().startsWith(FREE_FORM)) {
        assertThat(failure).as("the error for %s", context).isNotNull();
        structuralCount++;
      }
    }
    assertThat(structuralCount).as("mutations that must be rejected").isPositive();
  }

  private static boolean isStructuralChange(JsonNode before, JsonNode after) {
    return !before.isNull()
        && !after.isNull()
        && (before.isObject() != after.isObject() || before.isArray() != after.isArray());
  }
}

package dev.blindfold.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Seeded damage to a file's bytes, for fuzzing. */
public final class Mutations {
  private static final List<String> WORDS =
      List.of(
          "null",
          "-1",
          "0",
          "2147483647",
          "99999999999",
          "1e999",
          "\"\"",
          "[]",
          "{}",
          "true",
          "\"../x\"",
          "[null]",
          "7");

  private Mutations() {}

  /** Cut short, lengthened, or with a few bytes changed, more often near the front. */
  public static byte[] ofBytes(byte[] whole, Random random) {
    if (random.nextInt(6) == 0) {
      return Arrays.copyOf(whole, random.nextInt(whole.length + 8));
    }
    byte[] bytes = whole.clone();
    for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
      int at = random.nextInt(random.nextBoolean() ? bytes.length : Math.min(bytes.length, 256));
      bytes[at] =
          (byte) (random.nextBoolean() ? random.nextInt() : random.nextBoolean() ? 0x7f : 0xff);
    }
    return bytes;
  }

  /** A copy of a document in which the value at the JSON Pointer {@code pointer} is replaced. */
  record JsonMutation(JsonNode document, String pointer) {}

  /** Valid JSON with one value replaced by another, often of the wrong kind. */
  public static JsonNode ofJson(JsonNode whole, Random random) {
    return mutateJson(whole, random).document();
  }

  static JsonMutation mutateJson(JsonNode whole, Random random) {
    JsonNode copy = whole.deepCopy();
    JsonNode word = Json.MAPPER.readTree(WORDS.get(random.nextInt(WORDS.size())));
    JsonPointer pointer = JsonPointer.empty();
    for (JsonNode parent = copy; ; ) {
      int index = random.nextInt(parent.size());
      String name = parent.isObject() ? List.copyOf(parent.properties()).get(index).getKey() : "";
      JsonNode child = parent.isObject() ? parent.get(name) : parent.get(index);
      pointer = parent.isObject() ? pointer.appendProperty(name) : pointer.appendIndex(index);
      if (!child.isEmpty() && random.nextInt(8) > 0) {
        parent = child;
      } else {
        if (parent instanceof ObjectNode object) {
          object.set(name, word);
        } else {
          ((ArrayNode) parent).set(index, word);
        }
        return new JsonMutation(copy, pointer.toString());
      }
    }
  }

  /** Either nothing was thrown, or a refusal of one line. */
  public static void assertClear(@Nullable Throwable failure, Object context) {
    if (failure != null && !(failure instanceof BlindfoldException)) {
      throw new AssertionError(String.valueOf(context), failure);
    }
    if (failure != null) {
      assertThat(failure.getMessage())
          .as("%s", context)
          .doesNotContain("Exception", "\n", "Cannot invoke");
    }
  }
}

package dev.blindfold.testkit;

import dev.blindfold.core.Json;
import java.nio.file.Path;
import java.util.HexFormat;
import tools.jackson.databind.JsonNode;

/** What commit 3bf21e1 stored, sent and answered. The files must never be generated again. */
public final class SecondRelease {
  private SecondRelease() {}

  /** Returns a file or directory that a test only reads. */
  public static Path resolve(String name) {
    return Path.of("../testkit/fixtures/release-2", name).toAbsolutePath().normalize();
  }

  public static JsonNode readJson(String name) {
    return Json.read(resolve(name), JsonNode.class);
  }

  /** Returns each input's mean probabilities under {@code model}. */
  public static float[][] readAnswers(String model) {
    return Json.MAPPER.treeToValue(readJson("answers.json").required(model), float[][].class);
  }

  /** Decodes a hexadecimal field of a test vector. */
  public static byte[] getBytes(JsonNode vector, String field) {
    return HexFormat.of().parseHex(vector.required(field).asString());
  }
}

package dev.blindfold.core;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The one JSON mapping: records in the order of their components, with snake_case names and no
 * unknown ones.
 */
public final class Json {
  public static final JsonMapper MAPPER =
      JsonMapper.builderWithJackson2Defaults()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .build();

  /**
   * For what a model or a peer describes itself with: null is refused wherever it is not allowed by
   * name.
   */
  public static final JsonMapper STRICT =
      MAPPER
          .rebuild()
          .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .changeDefaultNullHandling(_ -> JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build();

  private Json() {}

  /** Indented, for people as well as programs. */
  public static String write(Object value) {
    return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value);
  }

  /** Reads a file. */
  public static <T> T read(Path file, Class<T> type) {
    try {
      return read(Files.readAllBytes(file), type, file);
    } catch (IOException e) {
      throw BadInputException.unreadable(file, e);
    }
  }

  /** As {@link #read(byte[], Class, Object)}, but {@link #STRICT}. */
  public static <T> T readStrictly(byte[] json, Class<T> type, Object source) {
    try {
      return Optional.ofNullable(STRICT.readValue(json, type))
          .orElseThrow(() -> new IOException("it is null"));
    } catch (IOException | JacksonException e) {
      throw BadInputException.unreadable(source, e);
    }
  }

  /** Reads a value; {@code source} names the bytes in an error. */
  public static <T> T read(byte[] json, Class<T> type, Object source) {
    try {
      return MAPPER.readValue(json, type);
    } catch (JacksonException e) {
      throw BadInputException.unreadable(source, e);
    }
  }
}

package dev.blindfold.train.scheme;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Json;
import dev.blindfold.core.model.Provenance;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.node.ObjectNode;

/** A scheme's settings record, seen as flat names and values. */
public final class Settings {
  private Settings() {}

  /** {@code defaults} with some values replaced, each given as text under its snake_case name. */
  public static <T extends Record> T override(T defaults, Map<String, String> values) {
    ObjectNode tree = Json.MAPPER.valueToTree(defaults);
    values.forEach((key, value) -> {
      String name = key.replace('-', '_');
      ObjectNode parent = tree.findParent(name);
      if (parent == null || parent.get(name).isObject()) {
        throw new BadInputException(
            "there is no setting "
                + name
                + "; there are "
                + flat(defaults).properties().stream()
                    .map(Map.Entry::getKey)
                    .collect(Collectors.joining(", ")));
      }
      if (value.isBlank() || value.equals("null")) {
        throw new BadInputException(name + " needs a value");
      }
      parent.put(name, value);
    });
    try {
      return Json.MAPPER.readerFor(defaults.getClass()).readValue(tree);
    } catch (MismatchedInputException e) {
      String name = e.getPath().get(e.getPath().size() - 1).getPropertyName();
      Class<?> type = e.getTargetType();
      String hint =
          type != null && type.isEnum()
              ? "choose from " + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT)
              : "its default is " + flat(defaults).path(name).asString("");
      throw new BadInputException(
          name + " cannot be " + tree.findPath(name).asString("") + "; " + hint, e);
    } catch (JacksonException e) {
      throw e.getCause() instanceof BadInputException refusal
          ? refusal
          : BadInputException.unreadable("the settings", e);
    }
  }

  /** The settings that a model was trained with. */
  public static <T extends Record> T recorded(Provenance provenance, Class<T> type) {
    ObjectNode nested = Json.MAPPER.createObjectNode();
    provenance
        .settings()
        .properties()
        .forEach(setting -> nested.set(setting.getKey(), setting.getValue()));
    nested.set("recipe", provenance.settings());
    try {
      return Json.MAPPER
          .readerFor(type)
          .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .readValue(nested);
    } catch (JacksonException e) {
      throw BadInputException.unreadable("the model's settings", e);
    }
  }

  /** Every setting by name, with nested records opened up. */
  public static ObjectNode flat(Record settings) {
    ObjectNode flat = Json.MAPPER.createObjectNode();
    for (Map.Entry<String, JsonNode> field : Json.MAPPER.valueToTree(settings).properties()) {
      if (field.getValue() instanceof ObjectNode nested) {
        flat.setAll(nested);
      } else {
        flat.set(field.getKey(), field.getValue());
      }
    }
    return flat;
  }
}

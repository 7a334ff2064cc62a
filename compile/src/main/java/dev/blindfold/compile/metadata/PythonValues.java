package dev.blindfold.compile.metadata;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.ClassNames;
import dev.blindfold.core.image.Size;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Values as Python writes them down, with {@code json.dumps} or with {@code str}. */
final class PythonValues {
  static final JsonMapper READER =
      JsonMapper.builder()
          .enable(
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES,
              JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  private PythonValues() {}

  /** One number, or a list of them. */
  static double[] numbers(JsonNode value, String what) {
    List<JsonNode> all = value.isArray() ? value.valueStream().toList() : List.of(value);
    if (all.isEmpty() || !all.stream().allMatch(JsonNode::isNumber)) {
      throw new BadInputException("its " + what + " is not a number or a list of numbers");
    }
    return all.stream().mapToDouble(JsonNode::asDouble).toArray();
  }

  /** One side, or a list that ends with the height and the width. */
  static Size size(JsonNode value, String what) {
    double[] sides = numbers(value, what);
    return new Size((int) sides[sides.length - 1], (int) sides[Math.max(0, sides.length - 2)]);
  }

  /**
   * A list of names, or a dictionary from each position to its name. A name that comes twice, as
   * ImageNet's crane does, is followed by its position.
   */
  static Optional<List<String>> names(JsonNode value) {
    List<JsonNode> entries =
        IntStream.range(0, value.size())
            .mapToObj(i -> value.isArray() ? value.path(i) : value.path(Integer.toString(i)))
            .toList();
    if (entries.isEmpty() || !entries.stream().allMatch(one -> one.isString() || one.isNumber())) {
      return Optional.empty();
    }
    List<String> names = entries.stream().map(one -> ClassNames.normal(one.asString())).toList();
    Map<String, Long> counts =
        names.stream().collect(Collectors.groupingBy(name -> name, Collectors.counting()));
    return Optional.of(
        IntStream.range(0, names.size())
            .mapToObj(i ->
                counts.getOrDefault(names.get(i), 0L) == 1 && !names.get(i).isEmpty()
                    ? names.get(i)
                    : (names.get(i) + " (" + i + ")").strip())
            .toList());
  }
}

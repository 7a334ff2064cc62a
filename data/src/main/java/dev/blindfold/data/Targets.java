package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.ClassNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the names of a data set's classes as what a regression, or several labels, should give. */
public final class Targets {
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

  /** More different numbers than these are a quantity, and not the names of classes. */
  private static final int MAX_NUMBERED_CLASSES = 10;

  private static final int BANDS = 4;

  private Targets() {}

  /** For each class its {@code count} numbers, between spaces, if every name is that. */
  public static Optional<List<double[]>> numbers(Dataset data, int count) {
    boolean commas = data.table() != null && data.table().notation().matches(".,");
    List<double[]> all = new ArrayList<>();
    for (String name : data.classes()) {
      String[] parts = (commas ? name.replace(".", "").replace(',', '.') : name).split(" +", -1);
      if (parts.length != count || !Arrays.stream(parts).allMatch(NUMBER.asMatchPredicate())) {
        return Optional.empty();
      }
      all.add(Arrays.stream(parts).mapToDouble(Double::parseDouble).toArray());
    }
    return Optional.of(all);
  }

  /**
   * For each class, which of the model's {@code labels} it lists: one of them, several between any
   * of {@code ; , | +} or spaces, or {@code none}.
   */
  public static List<BitSet> labels(Dataset data, List<String> labels) {
    List<String> known = labels.stream().map(ClassNames::folded).toList();
    return data.classes().stream()
        .map(name ->
            Stream.of("(?!)", "\\s*[;,|+]\\s*", "\\s+")
                .map(between ->
                    Pattern.compile(between).splitAsStream(name).map(ClassNames::folded).toList())
                .filter(known::containsAll)
                .findFirst()
                .or(() -> Optional.of(List.<String>of()).filter(_ -> name.equalsIgnoreCase("none")))
                .orElseThrow(() -> unknown(data, name, labels)))
        .map(listed ->
            listed.stream().mapToInt(known::indexOf).collect(BitSet::new, BitSet::set, BitSet::or))
        .toList();
  }

  private static BadInputException unknown(Dataset data, String name, List<String> labels) {
    return new BadInputException(
        data.name()
            + " has the label "
            + name
            + ", which the model lacks; write the model's labels between semicolons, or none. They"
            + " begin "
            + labels.subList(0, Math.min(5, labels.size())));
  }

  /** The data as classes that an attacker could tell apart: a quantity becomes its quartiles. */
  public static Dataset banded(Dataset data) {
    List<double[]> numbers = numbers(data, 1).orElse(List.of());
    if (numbers.size() <= MAX_NUMBERED_CLASSES) {
      return data;
    }
    ToDoubleFunction<Example> quantity = example -> numbers.get(example.label())[0];
    double[] sorted = data.all().mapToDouble(quantity).sorted().toArray();
    double[] ceilings =
        IntStream.rangeClosed(1, BANDS)
            .mapToDouble(band -> sorted[(int) ((sorted.length - 1L) * band / BANDS)])
            .distinct()
            .toArray();
    UnaryOperator<List<Example>> relabel =
        part ->
            part.stream()
                .map(example ->
                    example.labelled(
                        (int)
                            Arrays.stream(ceilings)
                                .filter(top -> top < quantity.applyAsDouble(example))
                                .count()))
                .toList();
    return new Dataset(
        data.name(),
        Arrays.stream(ceilings).mapToObj(top -> "up to " + top).toList(),
        relabel.apply(data.train()),
        relabel.apply(data.validation()),
        relabel.apply(data.test()),
        data.table(),
        Stream.concat(
                data.notices().stream(),
                Stream.of("The labels are a quantity, so its quartiles stand for classes"))
            .toList());
  }
}

package dev.blindfold.data;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which of a data set's examples a score rests on, and which it leaves out.
 *
 * @param data the data set's name
 * @param leftOut how many for each reason; with {@code count}, they add up to {@code total}
 * @param overlap how many of those scored are known to be in the training data too
 * @param notices files that gave no example, and what was assumed about classes
 */
public record Coverage(
    String data,
    Basis basis,
    int count,
    int total,
    Map<Reason, Integer> leftOut,
    int overlap,
    List<String> notices) {

  /** What is scored. */
  public enum Basis {
    TEST_PART,
    HELD_OUT,
    ALL;

    @JsonValue
    String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Why an example is not scored. */
  public enum Reason {
    TRAINING_PART("in the training part"),
    VALIDATION_PART("in the validation part"),
    NOT_HELD_OUT("that the model may have been trained on"),
    ATTACKERS_OWN("that the attacker learns from"),
    NOT_SAMPLED("outside the sample that was taken");

    private final String words;

    Reason(String words) {
      this.words = words;
    }

    @JsonValue
    String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Accounts for every example of {@code data}.
   *
   * @param parts what {@link Partition#forScoring} made of {@code data}
   * @param scored its test part, or a sample of that
   */
  public static Coverage of(Dataset data, Partition parts, List<Example> scored, Learnt learnt) {
    Basis basis =
        !data.test().isEmpty()
            ? Basis.TEST_PART
            : parts.train().isEmpty() && parts.validation().isEmpty() ? Basis.ALL : Basis.HELD_OUT;
    Map<Reason, Integer> leftOut = new LinkedHashMap<>();
    leftOut.put(
        basis == Basis.HELD_OUT ? Reason.NOT_HELD_OUT : Reason.TRAINING_PART, parts.train().size());
    leftOut.put(Reason.VALIDATION_PART, parts.validation().size());
    leftOut.put(Reason.NOT_SAMPLED, parts.test().size() - scored.size());
    leftOut.values().removeIf(count -> count == 0);
    List<Example> unseen = scored.stream().filter(example -> !learnt.contains(example)).toList();
    int overlap =
        scored.size()
            - unseen.size()
            + switch (basis) {
              case TEST_PART -> Example.copies(unseen, parts.train());
              case HELD_OUT -> 0;
              case ALL -> Partition.among(unseen, parts.heldOut()).size();
            };
    List<String> doubts =
        basis == Basis.ALL && overlap > 0 && !learnt.isKnown()
            ? List.of(
                "The overlap may be larger: this model folder knows only the examples that were"
                    + " held out")
            : List.of();
    return new Coverage(
        data.name(),
        basis,
        scored.size(),
        (int) data.all().count(),
        Collections.unmodifiableMap(leftOut),
        overlap,
        Stream.of(
                data.notices(),
                ClassMatch.of(data, parts.classes()).notices(),
                HeldOut.notices(data, parts.heldOut()),
                doubts)
            .flatMap(List::stream)
            .toList());
  }

  /** The same, with more notices. */
  public Coverage with(List<String> more) {
    return new Coverage(
        data,
        basis,
        count,
        total,
        leftOut,
        overlap,
        Stream.concat(notices.stream(), more.stream()).toList());
  }

  /** All of this as sentences, for people. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    String source =
        switch (basis) {
          case TEST_PART -> ", from its test part";
          case HELD_OUT -> ", from those that training held out";
          case ALL -> "";
        };
    lines.add(
        String.format(
            Locale.ROOT, "Scored %,d of the %,d examples in %s%s", count, total, data, source));
    if (!leftOut.isEmpty()) {
      lines.add(
          leftOut.entrySet().stream()
              .map(entry ->
                  String.format(Locale.ROOT, "%,d %s", entry.getValue(), entry.getKey().words))
              .collect(Collectors.joining("; ", "Left out: ", "")));
    }
    if (overlap > 0) {
      lines.add(
          String.format(
              Locale.ROOT, "Overlap with the training data: %,d of those scored", overlap));
    }
    lines.addAll(notices);
    return lines;
  }
}

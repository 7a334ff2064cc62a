package dev.blindfold.data;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a folder's name says that its images are for, as in seg_train, TestSet or val2017. */
enum Part {
  TRAINING("train(ing|val)?"),
  VALIDATION("val(id(ation|ate)?)?|dev"),
  TEST("test(ing|s)?|eval(uation)?|holdout"),
  UNLABELLED("pred(ict(ions?)?)?|inference|unlabell?ed");

  /** Words that could stand in any folder's name. */
  private static final String FILLER =
      "sets?|data(sets?)?|images?|imgs?|photos|samples|examples|split";

  private static final Pattern WORD_BREAK = Pattern.compile("\\P{L}+|(?<=\\p{Ll})(?=\\p{Lu})");

  private final Pattern word;

  Part(String word) {
    this.word = Pattern.compile("(" + word + ")(" + FILLER + ")?");
  }

  static Optional<Part> of(String name) {
    return Arrays.stream(values())
        .filter(part -> words(name).stream().anyMatch(part.word.asMatchPredicate()))
        .findFirst();
  }

  /** The words that name no part and say something: "seg" of seg_train, and none of test_set. */
  static List<String> stem(String name) {
    return words(name).stream()
        .filter(word -> !word.matches(FILLER) && of(word).isEmpty())
        .toList();
  }

  /** Whether a name has words, and none of them could be a class's: images, test or train_set. */
  static boolean isGeneric(String name) {
    return !words(name).isEmpty() && stem(name).isEmpty();
  }

  /** Whether this is one of the usual names, which wins over any other for the same part. */
  static boolean isUsual(String name) {
    return name.matches("(?i)train(ing)?|val(id(ation)?)?|test(ing)?");
  }

  private static List<String> words(String name) {
    return WORD_BREAK
        .splitAsStream(name)
        .filter(word -> !word.isEmpty())
        .map(word -> word.toLowerCase(Locale.ROOT))
        .toList();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a format reads from a file or a folder: everything in a data set but its name. */
record Contents(
    List<String> classes,
    List<Example> train,
    List<Example> validation,
    List<Example> test,
    @Nullable TableLayout table,
    List<String> notices) {

  /**
   * Images whose labels are numbers. They count {@code names} from 0; with no names, each number
   * that occurs is a class, and a number that does not occur is none.
   */
  static Contents numbered(
      Object source,
      List<String> names,
      List<Example> train,
      List<Example> validation,
      List<Example> test) {
    int[] used =
        Stream.of(train, validation, test)
            .flatMap(List::stream)
            .mapToInt(Example::label)
            .distinct()
            .sorted()
            .toArray();
    int last = used.length == 0 ? -1 : used[used.length - 1];
    if (!names.isEmpty()) {
      if (last >= names.size()) {
        throw new BadInputException(
            source
                + " uses label "
                + last
                + " but names only "
                + names.size()
                + " classes; the first name is label 0's");
      }
      return new Contents(names, train, validation, test, null, List.of());
    }
    UnaryOperator<List<Example>> closeGaps =
        part -> part.stream().map(e -> e.labelled(Arrays.binarySearch(used, e.label()))).toList();
    return new Contents(
        Arrays.stream(used).mapToObj(Integer::toString).toList(),
        closeGaps.apply(train),
        closeGaps.apply(validation),
        closeGaps.apply(test),
        null,
        last < used.length
            ? List.of()
            : List.of(
                source
                    + " uses "
                    + used.length
                    + " of the labels from 0 to "
                    + last
                    + ", and only those are classes"));
  }

  Contents withNotices(List<String> more) {
    return new Contents(
        classes,
        train,
        validation,
        test,
        table,
        Stream.concat(notices.stream(), more.stream()).toList());
  }
}

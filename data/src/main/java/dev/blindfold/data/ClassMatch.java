package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.ClassNames;
import dev.blindfold.core.table.Cells;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Which of a model's outputs each class of some data is.
 *
 * @param outputs one for each of the data's classes
 * @param notices what was assumed, where the names did not settle it
 */
record ClassMatch(int[] outputs, List<String> notices) {
  private static final int SHOWN = 5;

  /** Classes match by name, or by position where one side has only numbers. */
  static ClassMatch of(Dataset data, List<String> classes) {
    List<String> names = data.classes();
    for (UnaryOperator<String> spelling :
        List.<UnaryOperator<String>>of(
            name -> name, ClassNames::folded, ClassMatch::unpadded, Cells::key)) {
      List<String> known = classes.stream().map(spelling).toList();
      List<String> wanted = names.stream().map(spelling).toList();
      if (Set.copyOf(known).containsAll(wanted)) {
        for (String name : wanted) {
          if (known.indexOf(name) != known.lastIndexOf(name)) {
            throw new BadInputException(
                "the model has two classes that "
                    + name
                    + " in "
                    + data.name()
                    + " could be; make the model again with a name of its own for each");
          }
        }
        int[] outputs = wanted.stream().mapToInt(known::indexOf).toArray();
        return new ClassMatch(outputs, textOrderDoubt(data, classes, outputs));
      }
    }
    if (numbered(names)
        && !numbered(classes)
        && names.stream().allMatch(name -> Integer.parseInt(name) < classes.size())) {
      return byPosition(names, classes, names.stream().mapToInt(Integer::parseInt).toArray());
    }
    if (!numbered(names) && classes.equals(DataFiles.numbers(names.size()))) {
      return byPosition(names, classes, IntStream.range(0, names.size()).toArray());
    }
    throw new BadInputException(
        data.name()
            + " has classes that the model lacks, such as "
            + names.stream().filter(name -> !classes.contains(name)).limit(SHOWN).toList()
            + "; the model's begin "
            + classes.subList(0, Math.min(SHOWN, classes.size()))
            + (hasNoNames(classes) ? ", and import --classes can name them" : ""));
  }

  private static ClassMatch byPosition(List<String> names, List<String> classes, int[] outputs) {
    return new ClassMatch(
        outputs,
        List.of(
            IntStream.range(0, Math.min(SHOWN, names.size()))
                .mapToObj(i -> names.get(i) + " is the model's " + classes.get(outputs[i]))
                .collect(
                    Collectors.joining(
                        ", ",
                        "Classes are matched by position: ",
                        names.size() > SHOWN ? ", ..." : ""))));
  }

  /** Torchvision and Keras sort numbered folders as text, which makes folder 10 their output 2. */
  private static List<String> textOrderDoubt(Dataset data, List<String> classes, int[] outputs) {
    if (!hasNoNames(classes) || outputs.length != classes.size()) {
      return List.of();
    }
    return IntStream.range(0, outputs.length)
        .filter(i -> outputs[i] != i)
        .limit(1)
        .mapToObj(i ->
            "Class "
                + data.classes().get(i)
                + " is matched to output "
                + outputs[i]
                + ". If the network was trained with its classes sorted as text, as torchvision and"
                + " Keras sort folders, it is output "
                + i
                + ": import it with --classes in that order")
        .toList();
  }

  private static boolean hasNoNames(List<String> classes) {
    return classes.equals(DataFiles.numbers(classes.size()));
  }

  private static String unpadded(String name) {
    return name.replaceFirst("^0+(?=\\d+$)", "");
  }

  private static boolean numbered(List<String> names) {
    return names.stream().allMatch(name -> name.matches("\\d{1,9}"));
  }
}

package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.ClassNames;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Which folders of a data set are parts, and which are classes. A name alone cannot tell, since
 * "train" is also a vehicle and "test" often holds unlabelled images, so what a folder holds and
 * what stands beside it count too.
 */
final class FolderLayout {
  /** Parts' names that are also classes' names. */
  private static final Pattern ALSO_A_CLASS = Pattern.compile("(?i)train|valid|dev");

  private final ImageFolder root;
  private final List<ImageFolder> named;
  private final List<String> notices;
  private final Map<Part, List<ImageFolder>> classes = new EnumMap<>(Part.class);
  private final List<ImageFolder> parents = new ArrayList<>();
  private final Set<ImageFolder> leftOut = new HashSet<>();

  /** The folders of {@code root} that have no use yet. */
  private final List<ImageFolder> rest;

  /** Adds to {@code notices} every folder that it leaves out, and every choice that it makes. */
  FolderLayout(ImageFolder root, List<String> notices) {
    this.root = root;
    this.notices = notices;
    named = root.folders().stream().filter(folder -> Part.of(folder.name()).isPresent()).toList();
    rest = new ArrayList<>(root.folders());
    leaveOutUnlabelled();
    List<ImageFolder> validation = takeScored(Part.VALIDATION);
    List<ImageFolder> test = takeScored(Part.TEST);
    Set<String> scoredClasses = new HashSet<>();
    validation.forEach(folder -> scoredClasses.addAll(folder.classes()));
    test.forEach(folder -> scoredClasses.addAll(folder.classes()));
    List<ImageFolder> training = takeTraining(scoredClasses);
    if (training.isEmpty() && (scoredClasses.isEmpty() || rest.size() > 1)) {
      requireClasses();
      classes.put(Part.TRAINING, List.copyOf(rest));
      parents.add(root);
    } else {
      rest.forEach(folder -> leaveOut(folder, "it is not the training, validation or test part"));
    }
    training.forEach(folder -> addPart(Part.TRAINING, folder));
    validation.forEach(folder -> addPart(Part.VALIDATION, folder));
    test.forEach(folder -> addPart(Part.TEST, folder));
  }

  /** A part's class folders. */
  List<ImageFolder> classes(Part part) {
    return classes.getOrDefault(part, List.of());
  }

  /** The folders that hold the class folders. */
  List<ImageFolder> parents() {
    return parents;
  }

  /** The folders that are classes, or were left out with a notice. */
  Set<ImageFolder> settled() {
    Set<ImageFolder> settled = new HashSet<>(leftOut);
    classes.values().forEach(settled::addAll);
    return settled;
  }

  /** Such as test_set, or seg_test beside seg_train; but not test_tube. */
  private boolean namesAPart(ImageFolder folder) {
    String name = folder.name();
    return Part.of(name).isPresent()
        && (Part.isGeneric(name)
            || named.stream()
                .map(ImageFolder::name)
                .anyMatch(other ->
                    !Part.of(other).equals(Part.of(name))
                        && Part.stem(other).equals(Part.stem(name))));
  }

  private void leaveOutUnlabelled() {
    List<ImageFolder> unlabelled =
        named.stream()
            .filter(this::namesAPart)
            .filter(folder -> folder.classes().isEmpty() || is(folder, Part.UNLABELLED))
            .filter(folder -> !ALSO_A_CLASS.matcher(folder.name()).matches())
            .toList();
    rest.removeAll(unlabelled);
    if (rest.stream().allMatch(folder -> folder.classes().isEmpty())) {
      if (rest.stream().allMatch(this::namesAPart) && (rest.size() > 1 || !unlabelled.isEmpty())) {
        throw new BadInputException(
            root
                + " has parts such as "
                + named.getFirst().name()
                + " but no class folders in them; put each class's images in a folder of its own");
      }
      // With "control" alone beside it, "test" can only be the other class.
      if (rest.size() == 1) {
        rest.addAll(unlabelled);
        return;
      }
    }
    unlabelled.forEach(folder ->
        leaveOut(
            folder,
            "it is named like a part, and its images have no labels; if it is a class, rename it"));
  }

  private List<ImageFolder> takeScored(Part part) {
    List<ImageFolder> found =
        usual(
            nested(part).stream()
                .filter(folder ->
                    namesAPart(folder)
                        || named.stream()
                            .anyMatch(other ->
                                is(other, Part.TRAINING) && other.hasAnyOf(folder.classes())))
                .toList());
    if (isAmbiguous(found)) {
      found.forEach(folder -> leaveOut(folder, "it is one of several " + part + " parts"));
      rest.removeAll(found);
      return List.of();
    }
    rest.removeAll(found);
    return found;
  }

  private List<ImageFolder> takeTraining(Set<String> scoredClasses) {
    List<ImageFolder> found =
        usual(
            nested(Part.TRAINING).stream()
                .filter(folder ->
                    (namesAPart(folder) && !ALSO_A_CLASS.matcher(folder.name()).matches())
                        || folder.hasAnyOf(scoredClasses)
                        || folder.hasAnyOf(ImageFolder.names(possibleClasses(folder)))
                        || possibleClasses(folder).isEmpty())
                .toList());
    if (found.isEmpty()) {
      // Whatever its name, a folder that holds the test part's classes is a part too.
      found =
          rest.stream()
              .filter(folder -> is(folder, Part.TRAINING) || !named.contains(folder))
              .filter(folder -> folder.hasAnyOf(scoredClasses))
              .toList();
    }
    if (isAmbiguous(found)) {
      throw new BadInputException(
          "both "
              + found.get(0)
              + " and "
              + found.get(1)
              + " could be the training part; rename the right one to train, or give it as the"
              + " data");
    }
    rest.removeAll(found);
    return found;
  }

  /** Refuses to take the remaining folders for classes where they could as well be parts. */
  private void requireClasses() {
    for (ImageFolder folder : nested(Part.TRAINING)) {
      if (Part.isUsual(folder.name()) && possibleClasses(folder).size() == 1) {
        throw eitherWay(
            folder
                + " could be the training part, or a class beside "
                + possibleClasses(folder).getFirst().name());
      }
    }
    if (rest.size() > 1 && rest.stream().allMatch(folder -> folder.loose().isEmpty())) {
      List<String> common =
          rest.getFirst().classes().stream()
              .filter(name -> !Part.isUsual(name))
              .filter(name -> rest.stream().allMatch(folder -> folder.classes().contains(name)))
              .sorted()
              .toList();
      if (common.size() > 1) {
        throw eitherWay(
            rest.get(0)
                + " and "
                + rest.get(1)
                + " could be parts or classes, since each holds "
                + common.get(0)
                + " and "
                + common.get(1));
      }
    }
  }

  private BadInputException eitherWay(String doubt) {
    return new BadInputException(
        doubt
            + "; give a part itself as the data, or move the classes into a new folder "
            + root.path().resolve("training"));
  }

  private void addPart(Part part, ImageFolder folder) {
    Set<String> known = new HashSet<>();
    classes.forEach((earlier, folders) -> {
      if (earlier != part) {
        known.addAll(ImageFolder.names(folders));
      }
    });
    if (!known.isEmpty() && !folder.hasAnyOf(known)) {
      leaveOut(
          folder,
          "none of its folders, such as "
              + folder.contents().folders().getFirst().name()
              + ", is a class of the other parts");
      return;
    }
    if (!Part.isUsual(folder.name())) {
      notices.add("Reading " + folder + " as the " + part + " part");
    }
    parents.add(folder.contents());
    for (ImageFolder inner : folder.contents().folders()) {
      boolean unlabelled = Part.isGeneric(inner.name()) || inner.name().equalsIgnoreCase("unknown");
      if (unlabelled && !known.isEmpty() && !known.contains(ClassNames.folded(inner.name()))) {
        leaveOut(inner, "it is not a class of the other parts");
      } else {
        classes.computeIfAbsent(part, _ -> new ArrayList<>()).add(inner);
      }
    }
  }

  /** The remaining folders that have this part's name, and folders in them. */
  private List<ImageFolder> nested(Part part) {
    return rest.stream().filter(folder -> is(folder, part) && !folder.classes().isEmpty()).toList();
  }

  private List<ImageFolder> possibleClasses(ImageFolder beside) {
    return rest.stream()
        .filter(folder -> !folder.equals(beside) && !Part.isGeneric(folder.name()))
        .toList();
  }

  private void leaveOut(ImageFolder folder, String reason) {
    leftOut.add(folder);
    notices.add(
        "Leaving out " + folder + ", with " + folder.images().size() + " image(s): " + reason);
  }

  private static boolean is(ImageFolder folder, Part part) {
    return Part.of(folder.name()).equals(Optional.of(part));
  }

  private static List<ImageFolder> usual(List<ImageFolder> folders) {
    List<ImageFolder> usual =
        folders.stream().filter(folder -> Part.isUsual(folder.name())).toList();
    return usual.isEmpty() ? folders : usual;
  }

  /** Train and training are merged, but train_images and train_masks must not be. */
  private static boolean isAmbiguous(List<ImageFolder> folders) {
    return folders.size() > 1 && !Part.isUsual(folders.getFirst().name());
  }
}

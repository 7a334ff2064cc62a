package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.ClassNames;
import dev.blindfold.core.Folders;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.ImageFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A folder of images for each class, either directly or under train, validation and test. */
final class ClassFolderFormat implements Format {
  private static final List<Part> PARTS = List.of(Part.TRAINING, Part.VALIDATION, Part.TEST);

  @Override
  public String description() {
    return "a folder with a folder of images for each class";
  }

  @Override
  public boolean recognises(Path path) throws IOException {
    return Files.isDirectory(path) && !folders(path).isEmpty();
  }

  @Override
  public Contents read(Path path) throws IOException {
    Folders.Listing files = ImageFiles.list(path);
    List<String> notices = new ArrayList<>(files.notices());
    ImageFolder whole = ImageFolder.of(path, files.found());
    ImageFolder root = whole.unwrapped();
    if (root.folders().isEmpty()) {
      requireNoPictures(path, files.skipped());
      throw new BadInputException(path + " has no class folder with images in it");
    }
    FolderLayout layout = new FolderLayout(root, notices);
    for (ImageFolder parent : layout.parents()) {
      noteLostClasses(parent, files.skipped(), notices);
    }
    noteSubfolders(PARTS.stream().flatMap(part -> layout.classes(part).stream()).toList(), notices);
    noteLoose(whole, layout.settled(), notices);

    List<Map<String, List<Path>>> parts = new ArrayList<>();
    for (Part part : PARTS) {
      Map<String, List<Path>> byClass = new TreeMap<>();
      for (ImageFolder folder : layout.classes(part)) {
        byClass.computeIfAbsent(folder.name(), _ -> new ArrayList<>()).addAll(folder.images());
      }
      parts.add(parts.isEmpty() ? byClass : respelt(byClass, parts.getFirst().keySet()));
    }
    List<String> classes =
        parts.stream().flatMap(part -> part.keySet().stream()).distinct().sorted().toList();
    return new Contents(
        classes,
        examples(parts.get(0), classes),
        examples(parts.get(1), classes),
        examples(parts.get(2), classes),
        null,
        List.copyOf(notices));
  }

  /** A folder among the classes that gives no image is named, and refused if it holds pictures. */
  private static void noteLostClasses(ImageFolder parent, List<Path> skipped, List<String> notices)
      throws IOException {
    List<Path> lost = new ArrayList<>(folders(parent.path()));
    lost.removeAll(parent.folders().stream().map(ImageFolder::path).collect(Collectors.toSet()));
    for (Path folder : lost) {
      requireNoPictures(folder, skipped.stream().filter(file -> file.startsWith(folder)).toList());
      notices.add("Leaving out " + folder + ": it holds no images, so it is not a class");
    }
  }

  /** Files that all lack an extension are most likely pictures too. */
  private static void requireNoPictures(Path folder, List<Path> files) {
    List<Path> pictures =
        files.size() > 1 && files.stream().noneMatch(file -> DataFiles.name(file).contains("."))
            ? files
            : files.stream().filter(ImageFiles::isOtherPicture).toList();
    if (!pictures.isEmpty()) {
      throw ImageFiles.unreadable(folder, pictures);
    }
  }

  private static void noteSubfolders(List<ImageFolder> classes, List<String> notices) {
    classes.stream()
        .filter(folder -> folder.folders().size() > 1)
        .findFirst()
        .ifPresent(folder ->
            notices.add(
                "Folders inside a class are merged: "
                    + folder.folders().get(0).name()
                    + " and "
                    + folder.folders().get(1).name()
                    + " both count as class "
                    + folder.name()));
  }

  private static void noteLoose(ImageFolder whole, Set<ImageFolder> settled, List<String> notices) {
    List<Path> loose = whole.looseOutside(settled).toList();
    if (!loose.isEmpty()) {
      notices.add(
          "Leaving out "
              + loose.size()
              + " image(s) in no class folder, such as "
              + loose.getFirst());
    }
  }

  /** A class that one part spells "Cat" and the training part "cat" is one class. */
  private static Map<String, List<Path>> respelt(Map<String, List<Path>> part, Set<String> known) {
    Map<String, List<Path>> merged = new TreeMap<>();
    part.forEach((name, files) -> {
      List<String> alike =
          known.contains(name)
              ? List.of()
              : known.stream()
                  .filter(other -> ClassNames.folded(other).equals(ClassNames.folded(name)))
                  .toList();
      merged
          .computeIfAbsent(alike.size() == 1 ? alike.get(0) : name, key -> new ArrayList<>())
          .addAll(files);
    });
    return merged;
  }

  private static List<Path> folders(Path parent) throws IOException {
    return DataFiles.list(parent).stream().filter(Files::isDirectory).toList();
  }

  private static List<Example> examples(Map<String, List<Path>> byClass, List<String> classes) {
    List<Example> examples = new ArrayList<>();
    byClass.forEach((name, files) -> {
      int label = classes.indexOf(name);
      examples.addAll(
          files.parallelStream()
              .map(file ->
                  new Example(
                      label, Example.fingerprint(ImageFiles.read(file)), () -> Image.read(file)))
              .toList());
    });
    return examples;
  }
}

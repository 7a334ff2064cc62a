package dev.blindfold.data;

import dev.blindfold.core.ClassNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A folder and the images below it, in order of path.
 *
 * @param images at any depth
 * @param loose those that lie directly in it
 * @param folders the folders in it that hold images
 */
record ImageFolder(Path path, List<Path> images, List<Path> loose, List<ImageFolder> folders) {

  static ImageFolder of(Path path, List<Path> images) {
    List<Path> loose = new ArrayList<>();
    Map<Path, List<Path>> deeper = new TreeMap<>();
    for (Path image : images) {
      Path rest = path.relativize(image);
      if (rest.getNameCount() == 1) {
        loose.add(image);
      } else {
        deeper.computeIfAbsent(path.resolve(rest.getName(0)), _ -> new ArrayList<>()).add(image);
      }
    }
    return new ImageFolder(
        path,
        images,
        loose,
        deeper.entrySet().stream().map(entry -> of(entry.getKey(), entry.getValue())).toList());
  }

  String name() {
    return ClassNames.normal(DataFiles.name(path));
  }

  /** Unpacking an archive often leaves the data some folders further down. */
  ImageFolder unwrapped() {
    if (folders.size() != 1 || Part.isUsual(folders.getFirst().name())) {
      return this;
    }
    ImageFolder inner = folders.getFirst().unwrapped();
    boolean holdsData =
        inner.folders.size() > 1
            || inner.folders.stream().anyMatch(folder -> Part.isUsual(folder.name()));
    return holdsData && 2 * inner.loose.size() < inner.images.size() ? inner : this;
  }

  /** Where a part's class folders would be: it may be wrapped, as in train/train or test/images. */
  ImageFolder contents() {
    if (folders.size() != 1) {
      return this;
    }
    ImageFolder only = folders.getFirst();
    return only.name().equals(name()) || Part.isGeneric(only.name()) ? only.contents() : this;
  }

  /** The classes that this would have as a part, {@linkplain ClassNames#folded folded}. */
  Set<String> classes() {
    return names(contents().folders);
  }

  boolean hasAnyOf(Set<String> classes) {
    return !Collections.disjoint(classes(), classes);
  }

  /** The images that are in none of these folders. */
  Stream<Path> looseOutside(Set<ImageFolder> others) {
    return others.contains(this)
        ? Stream.of()
        : Stream.concat(
            loose.stream(), folders.stream().flatMap(folder -> folder.looseOutside(others)));
  }

  static Set<String> names(List<ImageFolder> folders) {
    return folders.stream()
        .map(folder -> ClassNames.folded(folder.name()))
        .collect(Collectors.toSet());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ImageFolder folder && path.equals(folder.path);
  }

  @Override
  public int hashCode() {
    return path.hashCode();
  }

  @Override
  public String toString() {
    return path.toString();
  }
}

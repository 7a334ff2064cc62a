package dev.blindfold.core;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finding users' files in their folders. */
public final class Folders {
  /** What macOS and Windows leave in folders, which is nobody's data. */
  private static final Pattern LITTER = Pattern.compile("(?is)\\._.*|thumbs\\.db|desktop\\.ini");

  private Folders() {}

  /**
   * The files in a folder, at any depth and in order of path.
   *
   * @param found those that are wanted
   * @param skipped those of other kinds, unless they are hidden
   * @param hidden those that would be wanted if they were not hidden
   */
  public record Listing(List<Path> found, List<Path> skipped, List<Path> hidden) {
    /** For the user: what was passed over. */
    public List<String> notices() {
      return Stream.concat(
              notice(skipped, "file(s) of other kinds"), notice(hidden, "hidden file(s)"))
          .toList();
    }

    private static Stream<String> notice(List<Path> files, String what) {
      return files.isEmpty()
          ? Stream.of()
          : Stream.of("Leaving out " + files.size() + " " + what + ": " + some(files));
    }
  }

  /** The first few of some files, for a message. */
  public static String some(List<Path> files) {
    return files.stream()
        .limit(3)
        .map(Path::toString)
        .collect(Collectors.joining(", ", "", files.size() > 3 ? ", ..." : ""));
  }

  /** The files at any depth whose names match, in order of path, without those that are hidden. */
  public static List<Path> files(Path folder, Pattern name) {
    return list(folder, name).found();
  }

  /** Sorts a folder's files by whether their names match. */
  public static Listing list(Path folder, Pattern name) {
    List<Path> found = new ArrayList<>();
    List<Path> skipped = new ArrayList<>();
    List<Path> hidden = new ArrayList<>();
    try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path path : paths.filter(entry -> !Files.isDirectory(entry)).sorted().toList()) {
        boolean wanted = name.matcher(path.toString()).matches();
        if (LITTER.matcher(String.valueOf(path.getFileName())).matches()) {
          continue;
        }
        if (!isHidden(folder.relativize(path))) {
          (wanted ? found : skipped).add(path);
        } else if (wanted) {
          hidden.add(path);
        }
      }
      return new Listing(List.copyOf(found), List.copyOf(skipped), List.copyOf(hidden));
    } catch (IOException e) {
      throw BadInputException.unreadable(folder, e);
    } catch (UncheckedIOException e) {
      throw BadInputException.unreadable(folder, requireNonNull(e.getCause()));
    }
  }

  /**
   * Whether a relative path goes through something that an operating system or a tool keeps for
   * itself.
   */
  public static boolean isHidden(Path relative) {
    for (Path name : relative) {
      if (name.toString().startsWith(".")
          || Set.of("__MACOSX", "@eaDir", "$RECYCLE.BIN").contains(name.toString())) {
        return true;
      }
    }
    return false;
  }
}

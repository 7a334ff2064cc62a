package dev.blindfold.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.image.Image;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassFolderFormatTest {
  private static final byte[] PNG = new Image(1, 1, 1, new byte[1]).png();

  @TempDir Path folder;

  /**
   * A path with a dot is a file, one that ends in a slash is empty, and any other gets an image.
   */
  private Dataset read(String paths) throws IOException {
    for (String path : paths.split(" ", -1)) {
      Path file = folder.resolve(path.matches(".*(\\.|scan\\d).*") ? path : path + "/a.png");
      Files.createDirectories(file.getParent());
      if (!path.endsWith("/")) {
        Files.write(file, PNG);
      }
    }
    return Dataset.read(folder);
  }

  private static String labels(Dataset data, List<Example> part) {
    return part.stream()
        .map(example -> data.classes().get(example.label()))
        .collect(Collectors.joining(" "));
  }

  /** A checkpoint resumes only on data with its checksum. This one is from the released reader. */
  @Test
  void theChecksumOfCleanFoldersIsAsReleased() throws IOException {
    for (String name :
        List.of(
            "pets/Train/cat/b.png",
            "pets/Train/cat/a/z.png",
            "pets/Train/cat/a-b.png",
            "pets/Train/cat-x/a.jpg",
            "pets/training/cat/a.png",
            "pets/valid/Cat/c.png",
            "pets/test/cat-x/d.png",
            "pets/test/fox/e.png")) {
      Path file = folder.resolve(name);
      Files.createDirectories(file.getParent());
      Files.writeString(file, name);
    }
    assertThat(Dataset.read(folder).sha256())
        .isEqualTo("cc97ebd8d524010d78edd203b3f41b800889a33937b13a3857a02e42c62fbe53");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # The files | the labels of train;validation;test | a notice, or none
          cat dog                                             | cat dog;;            |
          train/cat train/dog valid/cat Testing/dog           | cat dog;cat;dog      |
          a/b/train/cat a/b/train/dog                         | cat dog;;            |
          test/cat test/dog                                   | ;;cat dog            |
          seg_train/cat seg_train/dog seg_test/cat            | cat dog;;cat         | seg_test as the test part
          s_train/s_train/cat s_train/s_train/dog s_pred/s_pred | cat dog;;          | s_pred, with 1
          TrainSet/cat TrainSet/dog dev/cat test2017/dog      | cat dog;cat;dog      | dev as the validation part
          Final_Training/Images/1 Final_Training/Images/2     | 1 2;;                |
          images/cat images/dog test/cat                      | cat dog;;cat         | images as the training part
          cat dog test/cat test/dog                           | cat dog;;cat dog     |
          train/cat train/dog train_more/cat test/cat         | cat dog;;cat         | train_more, with 1
          train/cat train/dog cat dog                         | cat dog;;            | dog, with 1
          train/cat train/dog samples                         | cat dog;;            | samples, with 1
          bus car train                                       | bus car train;;      |
          bus car train/diesel train/steam                    | bus car train train;; | count as class train
          bus car train/old train/new test/bus test/train     | bus car train train;;bus train | count as class train
          bus car train/old train/new test/images             | bus car train train;; | test, with 1
          bullet_train/a bullet_train/b test_tube/c test_tube/d | bullet_train bullet_train test_tube test_tube;; | merged
          invalid valid expired                               | expired invalid valid;; |
          control test                                        | control test;;       |
          cat/train cat/test dog/train dog/test               | cat cat dog dog;;    | merged
          cat dog test                                        | cat dog;;            | test, with 1
          cat dog Unlabeled_images                            | cat dog;;            | Unlabeled_images, with 1
          train/cat train/dog test                            | cat dog;;            | test, with 1
          train/cat train/dog test/images                     | cat dog;;            | test, with 1
          train/cat train/dog val/images                      | cat dog;;            | val, with 1
          train/cat train/dog val/all                         | cat dog;;            | val, with 1
          train/cat train/dog test/cat test/unknown           | cat dog;;cat         | unknown, with 1
          train/cat train/dog train/x.png                     | cat dog;;            | x.png
          pets/cat pets/dog pets/x.png                        | cat dog;;            | x.png
          cat dog fox/                                        | cat dog;;            | fox: it holds no images
          cat dog dog/b.pgm                                   | cat dog;;            | b.pgm
          cat dog notes/a.txt                                 | cat dog;;            | a.txt
          cat dog .net/a.png                                  | cat dog;;            | 1 hidden
          cat dog cat/._a.png cat/Thumbs.db cat/.DS_Store     | cat dog;;            |
          """)
  void partsAndClassesAreToldApartAndNothingIsDroppedInSilence(
      String paths, String parts, String notice) throws IOException {
    Dataset data = read(paths);
    assertThat(
            labels(data, data.train())
                + ";"
                + labels(data, data.validation())
                + ";"
                + labels(data, data.test()))
        .isEqualTo(parts);
    assertThat(data.classes()).allMatch(parts::contains);
    if (notice == null) {
      assertThat(data.notices()).isEmpty();
    } else {
      assertThat(data.notices()).anyMatch(line -> line.contains(notice));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cat dog hook/b.pgm                                  | b.pgm; convert
          train/cat train/dog test/cat test/dog/b.DCM         | b.DCM; convert
          cat/a.ppm dog/b.ppm                                 | b.ppm; convert
          cat dog fox/scan1 fox/scan2                         | scan2; convert
          train test                                          | no class folders
          train/images valid/images test/images               | no class folders
          bus train/diesel train/steam                        | the training part, or a class
          fold1/cat fold1/dog fold2/cat fold2/dog             | parts or classes
          train_a/cat train_b/cat test/cat                    | rename the right one
          """)
  void whatIsAmbiguousOrWouldLoseAClassIsRefused(String paths, String message) {
    assertThatThrownBy(() -> read(paths))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }
}

package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Image;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** NumPy's archive, with the names that MedMNIST or Keras gives its arrays. */
final class NpzFormat implements Format {
  static final List<String> PARTS = List.of("train", "val", "test");

  @Override
  public String description() {
    return "a NumPy .npz (train_images and train_labels, or x_train and y_train)";
  }

  @Override
  public boolean recognises(Path path) {
    return NpzFile.hasNpzName(path);
  }

  @Override
  public Contents read(Path path) throws IOException {
    try (NpzFile npz = new NpzFile(path)) {
      ExampleSpool spool = new ExampleSpool();
      List<String> unread = new ArrayList<>(npz.names());
      List<List<Example>> parts =
          PARTS.stream().map(name -> part(npz, name, spool, unread)).toList();
      List<String> some = unread.stream().limit(8).toList();
      if (parts.stream().allMatch(List::isEmpty)) {
        throw new BadInputException(path + " is not " + description() + "; it holds " + some);
      }
      return Contents.numbered(path, List.of(), parts.get(0), parts.get(1), parts.get(2))
          .withNotices(
              unread.isEmpty()
                  ? List.of()
                  : List.of(
                      "Leaving out "
                          + unread.size()
                          + " array(s) of "
                          + path
                          + ", such as "
                          + some
                          + ": the parts are called train, val and test"));
    }
  }

  private static List<Example> part(
      NpzFile npz, String part, ExampleSpool spool, List<String> unread) {
    Path source = npz.path();
    boolean keras = npz.has("x_" + part);
    String imagesName = keras ? "x_" + part : part + "_images";
    if (!npz.has(imagesName)) {
      return List.of();
    }
    String labelsName = keras ? "y_" + part : part + "_labels";
    unread.removeAll(List.of(imagesName, labelsName));
    int[] labels = npz.read(labelsName, array -> labels(array, source));
    return npz.read(imagesName, array -> images(array, labels, source, spool));
  }

  private static int[] labels(NumericArray array, Path source) throws IOException {
    if (Shapes.size(array.shape()) != array.shape()[0]) {
      throw new IOException(
          "it has several labels for each image, "
              + Arrays.toString(array.shape())
              + "; save one class number each");
    }
    return array.labels(source);
  }

  /** Channels come last, as both layouts have them. */
  private static List<Example> images(
      NumericArray array, int[] labels, Path source, ExampleSpool spool) throws IOException {
    int[] shape = array.shape();
    int channels = shape.length == 4 ? shape[3] : 1;
    if (shape.length < 3 || (channels != 1 && channels != 3)) {
      throw new IOException(
          Arrays.toString(shape) + " is not a list of grey or RGB images, with channels last");
    }
    if (shape[0] != labels.length) {
      throw new IOException("it holds " + shape[0] + " images for " + labels.length + " labels");
    }
    Image.requireSize(shape[1], shape[2]);
    int plane = shape[1] * shape[2];
    ExampleSpool.requirePlausible(source, shape[0], (double) channels * plane);
    List<Example> examples = new ArrayList<>();
    for (int label : labels) {
      byte[] mixed = array.pixels(channels * plane);
      byte[] pixels = new byte[mixed.length];
      for (int c = 0; c < channels; c++) {
        for (int i = 0; i < plane; i++) {
          pixels[c * plane + i] = mixed[i * channels + c];
        }
      }
      examples.add(spool.image(label, new Image(channels, shape[1], shape[2], pixels)));
    }
    return examples;
  }
}

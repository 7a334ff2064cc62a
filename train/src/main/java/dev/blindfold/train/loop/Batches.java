package dev.blindfold.train.loop;

import dev.blindfold.core.Input;
import dev.blindfold.core.Progress;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.table.Columns;
import dev.blindfold.data.Example;
import dev.blindfold.train.net.Torch;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.bytedeco.pytorch.Tensor;
import org.jspecify.annotations.Nullable;

/** Examples as tensors. Inputs are read once and kept at the network's size while they fit. */
public final class Batches {
  private final List<Example> examples;
  private final Preprocessing preprocessing;
  private final Image[] images;
  private final float[][] records;
  private final @Nullable Hiding hiding;

  public Batches(List<Example> examples, Preprocessing preprocessing, Progress progress) {
    this.examples = examples;
    this.preprocessing = preprocessing;
    Columns columns = preprocessing.columns();
    boolean table = columns != null;
    this.hiding = columns == null ? null : new Hiding(preprocessing, columns);
    long bytes = (table ? 4L : 1L) * Shapes.size(preprocessing.shape()) + 64;
    int kept = (int) Math.min(Runtime.getRuntime().maxMemory() / 4 / bytes, examples.size());
    this.images = new Image[table ? 0 : kept];
    this.records = new float[table ? kept : 0][];
    // Every file is read now, so that a bad one stops the run before any training is spent.
    for (int from = 0; from < examples.size(); from += 256) {
      int to = Math.min(examples.size(), from + 256);
      IntStream.range(from, to)
          .parallel()
          .forEach(i -> {
            Input input = examples.get(i).input();
            if (i < images.length) {
              images[i] = preprocessing.fit(input);
            } else if (i < records.length) {
              records[i] = preprocessing.apply(input);
            }
          });
      progress.update("Reading", to, examples.size());
    }
  }

  public int size() {
    return examples.size();
  }

  /** An example of a set of images, at the network's size. */
  public Image image(int index) {
    return index < images.length ? images[index] : preprocessing.fit(examples.get(index).input());
  }

  /** An example as the network takes it. */
  public float[] input(int index) {
    return index < records.length
        ? records[index].clone()
        : preprocessing.apply(index < images.length ? images[index] : examples.get(index).input());
  }

  public int label(int index) {
    return examples.get(index).label();
  }

  public Tensor inputs(int[] batch) {
    return tensor(batch, this::input);
  }

  /** As {@link #inputs(int[])}, for training: images are augmented, and rows lose some cells. */
  public Tensor inputs(int[] batch, Augmentation augmentation, RandomGenerator random) {
    Hiding rows = hiding;
    return tensor(
        batch,
        index ->
            rows != null
                ? rows.apply(input(index), random)
                : preprocessing.apply(augmentation.apply(image(index), random)));
  }

  private Tensor tensor(int[] batch, IntFunction<float[]> input) {
    return Torch.tensor(
        Shapes.batched(batch.length, preprocessing.shape()),
        Arrays.stream(batch).mapToObj(input).toArray(float[][]::new));
  }

  public Tensor labels(int[] batch) {
    return Torch.indices(Arrays.stream(batch).map(this::label).toArray());
  }
}

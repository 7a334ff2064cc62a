package dev.blindfold.train.hdc;

import dev.blindfold.client.internal.hdc.Encoder;
import dev.blindfold.client.internal.hdc.HdcPlan;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.hdc.HdcCompiler;
import dev.blindfold.core.Input;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.table.Columns;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import dev.blindfold.train.scheme.ClassBalance;
import dev.blindfold.train.scheme.Objective;
import dev.blindfold.train.scheme.Task;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.bytedeco.pytorch.MemoryFormatOptional;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.TensorOptions;
import org.bytedeco.pytorch.global.torch;
import org.bytedeco.pytorch.global.torch.ScalarType;

/**
 * One set of class vectors for each item memory, from the very hypervectors that a device sends.
 */
public final class HdcObjective implements Objective {

  private final HdcSettings settings;
  private final int classes;
  private final ClassBalance balance;
  private final HdcPlan plan;
  private final List<Encoder> encoders;
  private final Tensor classVectors;

  public HdcObjective(HdcSettings settings, Task task, Parameters parameters, long seed) {
    int[] shape = task.input().shape();
    Columns columns = task.input().columns();
    SplittableRandom random = new SplittableRandom(seed);
    this.settings = settings;
    this.classes = task.classes();
    this.balance = task.balance();
    // Cosines in D dimensions spread by 1/√D, which the temperature undoes.
    this.plan =
        new HdcPlan(
            settings.dimensions(),
            settings.models(),
            settings.zeros(),
            settings.masked(),
            settings.window(),
            // Sixteen levels cannot tell a row's usual values apart and reach its tails as well.
            columns == null || columns.ranked() ? 4 : 8,
            settings.centre() ? task.meanInput() : new byte[Shapes.size(shape)],
            Math.sqrt(settings.dimensions()));
    this.encoders =
        random.splits(settings.models()).toList().parallelStream()
            .map(own ->
                new Encoder(
                    plan, ItemMemories.draw(shape, settings.dimensions(), settings.cell(), own)))
            .toList();
    int size = Shapes.size(settings.models(), classes, settings.dimensions());
    this.classVectors =
        settings.learn() ? parameters.gaussian(0.01, size) : parameters.filled(0, size, false);
  }

  /** Hypervectors as model, input, dimension, and their lengths. */
  private record Hashed(Tensor vectors, Tensor lengths) {}

  private Hashed encode(Tensor inputs) {
    int count = (int) inputs.size(0);
    int size = settings.dimensions();
    float[][] rows =
        TensorData.ofFloats(new int[] {(int) inputs.numel()}, Torch.floats(inputs))
            .floatRows(count);
    Tensor hashed =
        torch.empty(
            new long[] {encoders.size(), count, size},
            new TensorOptions(ScalarType.Char),
            new MemoryFormatOptional());
    ByteBuffer out = hashed.data_ptr_char().capacity(hashed.numel()).asBuffer();
    float[] lengths = new float[encoders.size() * count];
    IntStream.range(0, lengths.length)
        .parallel()
        .forEach(i -> {
          byte[] vector = encoders.get(i / count).hashed(Encoder.bytes(rows[i % count]));
          out.put(i * size, vector);
          lengths[i] = (float) Math.sqrt(Math.max(1, nonZeros(vector)));
        });
    return new Hashed(
        Torch.placed(hashed).to(settings.learn() ? Torch.computeType() : ScalarType.Float),
        Torch.tensor(new int[] {encoders.size(), count, 1}, lengths));
  }

  private static int nonZeros(byte[] symbols) {
    int count = 0;
    for (byte symbol : symbols) {
      count += symbol & 1;
    }
    return count;
  }

  /** As model, class, dimension, each of length 1. */
  private Tensor unitClassVectors() {
    Tensor vectors = classVectors.reshape(settings.models(), classes, settings.dimensions());
    return vectors.div(vectors.square().sum(2).add(Torch.scalar(1e-12)).sqrt().unsqueeze(2));
  }

  /** Equation 4 for every model, a row for each model and input. */
  private Tensor scores(Hashed hashed) {
    Tensor dots =
        hashed
            .vectors()
            .matmul(unitClassVectors().to(hashed.vectors().scalar_type()).transpose(1, 2))
            .to(ScalarType.Float);
    return dots.div(hashed.lengths()).mul(Torch.scalar(plan.temperature())).flatten(0, 1);
  }

  @Override
  public Tensor loss(Tensor inputs, Tensor labels) {
    Hashed hashed = encode(inputs);
    if (settings.learn()) {
      return balance.loss(scores(hashed), labels.repeat(settings.models()));
    }
    // Equation 3: bundling needs no gradient, and has no loss.
    classVectors.add_(
        torch.one_hot(labels, classes).t().to(ScalarType.Float).matmul(hashed.vectors()).flatten());
    return torch.zeros(1);
  }

  @Override
  public Map<String, Tensor> logits(Tensor inputs) {
    // The inputs take the models in turn, as fresh keys would on average.
    int count = (int) inputs.size(0);
    return Map.of(
        ACCURACY,
        scores(encode(inputs))
            .index_select(
                0,
                Torch.indices(
                    IntStream.range(0, count)
                        .map(i -> i % settings.models() * count + i)
                        .toArray())));
  }

  @Override
  public Record settings() {
    return settings;
  }

  @Override
  public Recipe recipe() {
    return settings.recipe();
  }

  @Override
  public ModelWriter compile(List<Input> samples) {
    return HdcCompiler.compile(
        plan,
        encoders.stream().map(Encoder::memory).toList(),
        Torch.floats(unitClassVectors().permute(2, 0, 1)));
  }
}

package dev.blindfold.train.net;

import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Processor;
import dev.blindfold.core.Shapes;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.openblas.global.openblas_nolapack;
import org.bytedeco.pytorch.Device;
import org.bytedeco.pytorch.LongOptional;
import org.bytedeco.pytorch.MemoryFormatOptional;
import org.bytedeco.pytorch.NoGradGuard;
import org.bytedeco.pytorch.Scalar;
import org.bytedeco.pytorch.StringViewOptional;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.TensorOptional;
import org.bytedeco.pytorch.TensorVector;
import org.bytedeco.pytorch.global.torch;
import org.bytedeco.pytorch.global.torch.MemoryFormat;
import org.bytedeco.pytorch.global.torch.ScalarType;

/** Starts libtorch, and moves arrays in and out of it. */
public final class Torch {
  /** The type in which networks compute: bfloat16 where the processor has it. */
  private static final ScalarType COMPUTE_TYPE = start();

  private static final ReadWriteLock RUNNING = new ReentrantReadWriteLock(true);

  private static volatile boolean onCuda;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(RUNNING.writeLock()::lock));
  }

  private Torch() {}

  /** Chooses where all tensors made from now on live. */
  public static void use(Processor processor) {
    if (processor == Processor.CUDA) {
      Cuda.initialize();
    }
    onCuda = processor == Processor.CUDA;
  }

  /** Returns the processor that {@link #use} selected. */
  public static Processor getProcessor() {
    return onCuda ? Processor.CUDA : Processor.CPU;
  }

  /** A tensor of the CPU, moved to the chosen processor. */
  public static Tensor placed(Tensor tensor) {
    // A non-blocking copy of pageable memory returns once the source is staged, so it may be freed.
    return onCuda
        ? tensor.to(
            new Device(torch.DeviceType.CUDA),
            tensor.scalar_type(),
            true,
            false,
            new MemoryFormatOptional())
        : tensor;
  }

  /** Returns the identity matrix of order {@code size}, on the chosen processor. */
  public static Tensor createIdentity(long size) {
    return placed(torch.eye(size));
  }

  private static ScalarType start() {
    // JavaCPP otherwise reads the process's size at every allocation, and collects garbage on it.
    System.setProperty("org.bytedeco.javacpp.maxPhysicalBytes", "0");
    System.setProperty("org.bytedeco.javacpp.maxBytes", "0");
    try {
      Loader.load(openblas_nolapack.class);
      TorchThreads.unshareProducts();
      torch.set_num_threads(Runtime.getRuntime().availableProcessors());
    } catch (LinkageError e) {
      throw new BlindfoldException(
          "cannot load libtorch: "
              + BlindfoldException.reason(Objects.requireNonNullElse(e.getCause(), e))
              + (Cuda.isGpuBuild()
                  ? "; this GPU build needs " + Cuda.REQUIRED_LIBRARIES + " on the library path"
                  : "")
              + "; it needs the archive for this platform, and 500 MB in a folder that lets"
              + " programs run, which is ~/.javacpp unless JAVA_OPTS has"
              + " -Dorg.bytedeco.javacpp.cachedir=DIR",
          e);
    }
    return hasBfloat16() ? ScalarType.BFloat16 : ScalarType.Float;
  }

  private static boolean hasBfloat16() {
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      return lines.anyMatch(line -> line.contains("avx512_bf16") || line.contains("amx_bf16"));
    } catch (IOException notLinux) {
      return false;
    }
  }

  public static ScalarType computeType() {
    return onCuda ? ScalarType.BFloat16 : COMPUTE_TYPE;
  }

  /** Seeds libtorch's own generator, which serves dropout and training's secrets. */
  public static void seed(long seed) {
    torch.manual_seed(seed);
  }

  /**
   * Adds the gradients of {@code loss}. A process that is told to stop waits for this: Java gives a
   * native call a third of a second, and then frees libtorch under it.
   */
  public static void backward(Tensor loss) {
    RUNNING.readLock().lock();
    try {
      loss.backward();
    } finally {
      RUNNING.readLock().unlock();
    }
  }

  /** Runs {@code work} without gradients, and frees every tensor that it makes. */
  public static <T> T inference(Supplier<T> work) {
    try (PointerScope scope = new PointerScope();
        NoGradGuard guard = new NoGradGuard()) {
      return work.get();
    }
  }

  /** Runs {@code work} and frees every tensor that it makes but the one that it returns. */
  public static Tensor scoped(Supplier<Tensor> work) {
    Tensor result = new Tensor();
    try (PointerScope scope = new PointerScope()) {
      return result.put(work.get());
    }
  }

  /** Joins {@code rows} end to end. */
  public static Tensor tensor(int[] shape, float[]... rows) {
    Tensor tensor = torch.empty(Shapes.longs(shape));
    FloatBuffer out = buffer(tensor);
    for (float[] row : rows) {
      out.put(row);
    }
    return placed(tensor);
  }

  /** Class labels or positions, as libtorch's 64-bit integers. */
  public static Tensor indices(int... values) {
    return placed(Tensor.create(Shapes.longs(values), new long[] {values.length}));
  }

  /** The elements in row-major order. */
  public static float[] floats(Tensor tensor) {
    try (PointerScope scope = new PointerScope()) {
      float[] values = new float[Math.toIntExact(tensor.numel())];
      buffer(tensor.detach().cpu().to(ScalarType.Float).contiguous()).get(values);
      return values;
    }
  }

  /** The position of the largest value in each row. */
  public static int[] argmax(Tensor rows) {
    float[] positions = floats(rows.argmax(new LongOptional(1), false));
    return IntStream.range(0, positions.length).map(i -> (int) positions[i]).toArray();
  }

  /** Always copies: {@code contiguous} leaves one channel as it is, and the slow layout spreads. */
  static Tensor channelsLast(Tensor images) {
    return images.clone(new MemoryFormatOptional(MemoryFormat.ChannelsLast));
  }

  public static Scalar scalar(double value) {
    return new Scalar(value);
  }

  public static Tensor cat(int axis, Tensor... parts) {
    return torch.cat(new TensorVector(parts), axis);
  }

  /** The same values, through which gradients flow back times {@code -weight}. */
  public static Tensor reverseGradient(Tensor x, double weight) {
    Tensor frozen = x.detach();
    return frozen.add(frozen.sub(x), scalar(weight));
  }

  public static Tensor crossEntropy(Tensor logits, Tensor labels, double smoothing) {
    return torch.cross_entropy_loss(logits, labels, new TensorOptional(), 1, -100, smoothing);
  }

  private static FloatBuffer buffer(Tensor contiguous) {
    return contiguous.numel() == 0
        ? FloatBuffer.allocate(0)
        : contiguous.data_ptr_float().capacity(contiguous.numel()).asBuffer();
  }

  /** The images, as high and wide as {@code like}, that have this half spectrum. */
  public static Tensor inverseSpectrum(Tensor spectrum, Tensor like) {
    return torch.fft_irfft2(
        spectrum,
        new long[] {like.size(-2), like.size(-1)},
        new long[] {-2, -1},
        new StringViewOptional());
  }
}

package dev.blindfold.runtime;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.OrtSession.SessionOptions;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.GraphRuntime;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.Processor;
import dev.blindfold.core.Scratch;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs ONNX graphs in this process: the embedded server, the real one behind HTTP, and the device's
 * own share of a model. It is thread-safe.
 */
public final class LocalBackend implements Graphs {

  private final Function<String, byte[]> graphs;
  private final int threads;
  private final Processor processor;
  private final Predicate<String> integer;
  private final Map<String, OrtSession> sessions = new ConcurrentHashMap<>();
  private final Deque<ByteBuffer> spareBuffers = new ConcurrentLinkedDeque<>();
  private boolean fusesQdq = true;
  private boolean plansMemory;

  /**
   * Loads nothing until a graph is first needed.
   *
   * @param graphs gives the ONNX bytes for a graph's name
   * @param threads how many threads one call may use
   */
  public LocalBackend(Function<String, byte[]> graphs, int threads) {
    this(graphs, threads, Processor.CPU, graph -> false);
    // One block for a whole run is faster. A server does without, since it counts each step's
    // memory.
    plansMemory = true;
  }

  /**
   * A backend that runs on {@code processor}, except for the {@code integer} graphs, which are
   * exact only on a CPU. Their serial steps are too long for spinning to pay, so their workers
   * sleep.
   */
  public LocalBackend(
      Function<String, byte[]> graphs,
      int threads,
      Processor processor,
      Predicate<String> integer) {
    this.processor = processor;
    this.integer = integer;
    this.graphs = graphs;
    this.threads = threads;
  }

  /** A backend with {@link GraphRuntime#DEFAULT_THREADS}. */
  public LocalBackend(Function<String, byte[]> graphs) {
    this(graphs, GraphRuntime.DEFAULT_THREADS);
  }

  /**
   * Runs one graph, and a QDQ graph as it is written. ONNX Runtime would fuse that into integer
   * products, which overflow on x86 without VNNI.
   */
  public static LocalBackend unfused(Supplier<byte[]> graph) {
    LocalBackend backend = new LocalBackend(_ -> graph.get());
    backend.fusesQdq = false;
    return backend;
  }

  /** Loads ONNX Runtime itself now, rather than with the first graph. */
  public static void loadLibrary() {
    Sessions.environment();
  }

  @Override
  public void load(String graph) {
    session(graph);
  }

  @Override
  public List<TensorData> run(String graph, List<TensorData> inputs) {
    OrtSession session = session(graph);
    BadInputException.requireSound(
        session.getNumInputs() == inputs.size(), "a graph is given the wrong number of inputs");
    Map<String, OnnxTensor> feeds = new HashMap<>();
    ByteBuffer staging = staging(inputs);
    try {
      int at = 0;
      for (String name : session.getInputNames()) {
        TensorData input = inputs.get(feeds.size());
        ByteBuffer bytes =
            staging
                .slice(at, input.bytes().remaining())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(input.bytes())
                .flip();
        feeds.put(
            name,
            OnnxTensor.createTensor(
                Sessions.environment(),
                bytes,
                Shapes.longs(input.shape()),
                javaType(input.type())));
        at += aligned(input);
      }
      try (OrtSession.Result result = session.run(feeds)) {
        List<TensorData> outputs = new ArrayList<>();
        for (Map.Entry<String, OnnxValue> output : result) {
          outputs.add(copy(output.getKey(), output.getValue()));
        }
        return outputs;
      }
    } catch (OrtException e) {
      throw new BlindfoldException(
          "ONNX Runtime cannot run " + graph + ": " + Sessions.reason(e), e);
    } finally {
      feeds.values().forEach(OnnxTensor::close);
      spareBuffers.push(staging);
    }
  }

  /** Native memory for a call's inputs. It is kept, since only the collector can free it. */
  private ByteBuffer staging(List<TensorData> inputs) {
    int needed = 0;
    for (TensorData input : inputs) {
      needed = Math.addExact(needed, aligned(input));
    }
    ByteBuffer spare = spareBuffers.poll();
    return spare != null && spare.capacity() >= needed ? spare : ByteBuffer.allocateDirect(needed);
  }

  private static int aligned(TensorData tensor) {
    return (tensor.bytes().remaining() + 63) & -64;
  }

  private OrtSession session(String graph) {
    return sessions.computeIfAbsent(graph, name -> open(name, null));
  }

  /**
   * Loads a graph that is not loaded yet, runs it once, and estimates the native memory that the
   * run took.
   */
  public Measured loadAndMeasure(String graph, TensorData input) {
    try (Scratch scratch = Scratch.folder("blindfold-profile")) {
      OrtSession session =
          sessions.computeIfAbsent(graph, name -> open(name, scratch.path().resolve("run")));
      return new Measured(
          runOrRefuse(graph, input), Profile.workingBytes(Path.of(session.endProfiling())));
    } catch (OrtException | IOException e) {
      throw Scratch.unusable(e);
    }
  }

  private TensorData runOrRefuse(String graph, TensorData input) {
    try {
      return run(graph, input);
    } catch (BlindfoldException e) {
      throw new BadInputException(BlindfoldException.reason(e), e);
    }
  }

  /** A run's output, and about the most bytes that it held at once, apart from the weights. */
  public record Measured(TensorData output, long workingBytes) {}

  private OrtSession open(String graph, @Nullable Path profile) {
    byte[] onnx = graphs.apply(graph);
    try (SessionOptions options = Sessions.options(threads)) {
      options.setMemoryPatternOptimization(plansMemory);
      if (integer.test(graph)) {
        options.addConfigEntry("session.intra_op.allow_spinning", "0");
      } else if (processor == Processor.CUDA) {
        addCuda(options);
      }
      if (!fusesQdq) {
        options.addConfigEntry(Sessions.NO_QDQ_FUSION, "1");
      }
      if (profile != null) {
        options.enableProfiling(profile.toString());
      }
      return Sessions.environment().createSession(onnx, options);
    } catch (OrtException e) {
      throw new BadInputException(
          "ONNX Runtime cannot load " + graph + ": " + Sessions.reason(e), e);
    }
  }

  private static TensorData copy(String name, OnnxValue value) {
    if (value instanceof OnnxTensor tensor) {
      for (DataType type : DataType.values()) {
        if (javaType(type) == tensor.getInfo().type) {
          int[] shape = Shapes.ints(tensor.getInfo().getShape());
          return Shapes.size(shape) == 0
              ? TensorData.allocate(type, shape)
              : new TensorData(type, shape, tensor.getByteBuffer());
        }
      }
    }
    throw new BadInputException("the value " + name + " is not a tensor of numbers");
  }

  private static OnnxJavaType javaType(DataType type) {
    return switch (type) {
      case BOOL -> OnnxJavaType.BOOL;
      case UINT8 -> OnnxJavaType.UINT8;
      case INT8 -> OnnxJavaType.INT8;
      case INT16 -> OnnxJavaType.INT16;
      case INT32 -> OnnxJavaType.INT32;
      case INT64 -> OnnxJavaType.INT64;
      case FP16 -> OnnxJavaType.FLOAT16;
      case FP32 -> OnnxJavaType.FLOAT;
      case FP64 -> OnnxJavaType.DOUBLE;
    };
  }

  @Override
  public void close() {
    for (OrtSession session : sessions.values()) {
      try {
        session.close();
      } catch (OrtException e) {
        throw new BlindfoldException("ONNX Runtime cannot close a graph: " + Sessions.reason(e), e);
      }
    }
    sessions.clear();
  }

  private static void addCuda(SessionOptions options) {
    try {
      options.addCUDA();
    } catch (OrtException e) {
      throw Processor.CUDA.unavailable("ONNX Runtime", "CUDA 12 and cuDNN 9");
    }
  }
}

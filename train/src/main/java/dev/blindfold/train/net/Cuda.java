package dev.blindfold.train.net;

import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Processor;
import java.io.IOException;
import java.net.URL;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.pytorch.Context;
import org.bytedeco.pytorch.global.torch;
import org.jspecify.annotations.Nullable;

/** Configures libtorch's CUDA backend. */
final class Cuda {
  /** The system libraries that libtorch's GPU build links against. */
  static final String REQUIRED_LIBRARIES = "CUDA 13, cuDNN 9 and NCCL 2";

  private Cuda() {}

  /** Returns whether the class path has libtorch's GPU build, without loading it. */
  static boolean isGpuBuild() {
    return findLinalgLibrary() != null;
  }

  /**
   * Selects deterministic kernels, which {@code --seed} and {@code --resume} rely on.
   *
   * @throws BlindfoldException if libtorch finds no usable GPU
   */
  static void initialize() {
    if (!torch.cuda_is_available()) {
      throw Processor.CUDA.unavailable("libtorch", REQUIRED_LIBRARIES);
    }
    extractLinalgLibrary();
    Context context = torch.globalContext();
    context.setDeterministicAlgorithms(true, false);
    // Deterministic mode would also fill each new tensor, at the cost of one more kernel launch.
    context.setDeterministicFillUninitializedMemory(false);
  }

  /**
   * libtorch opens this library from its own directory at the first QR or Cholesky decomposition.
   * JavaCPP extracts only the libraries that are linked at load time.
   */
  static void extractLinalgLibrary() {
    URL library = findLinalgLibrary();
    if (library == null) {
      return;
    }
    try {
      Loader.cacheResource(library);
    } catch (IOException e) {
      throw new BlindfoldException(
          "cannot extract " + library + ": " + BlindfoldException.reason(e), e);
    }
  }

  private static @Nullable URL findLinalgLibrary() {
    return ClassLoader.getSystemResource(
        "org/bytedeco/pytorch/"
            + Loader.getPlatform()
            + "-gpu/"
            + System.mapLibraryName("torch_cuda_linalg"));
  }
}

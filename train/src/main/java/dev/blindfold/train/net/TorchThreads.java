package dev.blindfold.train.net;

import org.bytedeco.openblas.global.openblas_nolapack;
import org.bytedeco.pytorch.global.torch;

/**
 * Keeps libtorch to one thread until it is closed. A short step gains nothing from a second, and is
 * twenty times slower with it when another program wants a core.
 */
public final class TorchThreads implements AutoCloseable {
  private static boolean blasIsMultithreaded = true;

  private final int before = torch.get_num_threads();

  private TorchThreads() {}

  public static TorchThreads oneIf(boolean stepsAreShort) {
    TorchThreads threads = new TorchThreads();
    if (stepsAreShort) {
      torch.set_num_threads(1);
    }
    return threads;
  }

  @Override
  public void close() {
    torch.set_num_threads(before);
  }

  /** Lets matrix products use as many threads as libtorch does, until {@link #unshareProducts}. */
  static synchronized void shareProducts() {
    blasIsMultithreaded = true;
    openblas_nolapack.blas_set_num_threads(torch.get_num_threads());
  }

  /**
   * The usual state. OpenBLAS's threads would fight OpenMP's over small products, and its parallel
   * solvers overflow a Java thread's stack.
   */
  public static synchronized void unshareProducts() {
    // The binding looks up its native function on every call, and each training step comes here.
    if (blasIsMultithreaded) {
      blasIsMultithreaded = false;
      openblas_nolapack.blas_set_num_threads(1);
    }
  }
}

package dev.blindfold.audit.cluster;

import dev.blindfold.train.net.Torch;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;

/** The clusterings, with scikit-learn's default settings where those apply. */
public enum Clusterer {
  K_MEANS("k-means"),
  SPECTRAL("Spectral clustering"),
  GAUSSIAN_MIXTURE("Gaussian mixture"),
  BIRCH("BIRCH"),
  HDBSCAN("HDBSCAN");

  private static final int NEIGHBOURS = 10;

  private final String title;

  Clusterer(String title) {
    this.title = title;
  }

  /** A group for each point. HDBSCAN chooses how many itself, and puts its outliers in one. */
  public int[] cluster(double[][] points, int groups, long seed) {
    return switch (this) {
      case K_MEANS -> Tribuo.kMeans(points, groups, seed);
      case SPECTRAL -> Tribuo.kMeans(Torch.inference(() -> spectrum(points, groups)), groups, seed);
      case GAUSSIAN_MIXTURE ->
          GaussianMixture.refine(points, Tribuo.kMeans(points, groups, seed), groups);
      case BIRCH -> Birch.cluster(points, groups);
      case HDBSCAN -> Tribuo.hdbscan(points);
    };
  }

  /** The leading eigenvectors of the normalised graph of nearest neighbours. */
  private static double[][] spectrum(double[][] points, int count) {
    int size = points.length;
    float[] edges = new float[size * size];
    int[][] neighbours = Points.neighbours(points, NEIGHBOURS - 1);
    for (int i = 0; i < size; i++) {
      for (int j : neighbours[i]) {
        edges[i * size + j] += 0.5f;
        edges[j * size + i] += 0.5f;
      }
    }
    Tensor graph = Torch.tensor(new int[] {size, size}, edges);
    Tensor scale = graph.sum(1).rsqrt().unsqueeze(1);
    return Points.rows(
        torch
            .linalg_eigh(graph.mul(scale).mul(scale.t()))
            .get1()
            .narrow(1, -count, count)
            .mul(scale));
  }

  @Override
  public String toString() {
    return title;
  }
}

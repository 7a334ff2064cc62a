package dev.blindfold.audit.cluster;

import java.util.Arrays;
import java.util.Comparator;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tribuo.MutableDataset;
import org.tribuo.clustering.ClusterID;
import org.tribuo.clustering.ClusteringFactory;
import org.tribuo.clustering.hdbscan.HdbscanTrainer;
import org.tribuo.clustering.kmeans.KMeansTrainer;
import org.tribuo.impl.ArrayExample;
import org.tribuo.math.distance.L2Distance;
import org.tribuo.math.neighbour.NeighboursQueryFactoryType;
import org.tribuo.provenance.SimpleDataSourceProvenance;

/** k-means and HDBSCAN, from Tribuo. */
final class Tribuo {
  private static final int RESTARTS = 3;
  private static final int ITERATIONS = 100;
  private static final int SMALLEST_CLUSTER = 5;

  /** Held, since a logger that is collected forgets its level. */
  private static final Logger LOG = Logger.getLogger("org.tribuo");

  static {
    LOG.setLevel(Level.SEVERE);
  }

  private Tribuo() {}

  /** The tightest of a few runs from k-means++ starts. */
  static int[] kMeans(double[][] points, int groups, long seed) {
    int distinct =
        (int) Arrays.stream(points).map(Arrays::toString).distinct().limit(groups).count();
    if (distinct < 2) {
      return new int[points.length];
    }
    MutableDataset<ClusterID> data = dataset(points);
    KMeansTrainer trainer =
        new KMeansTrainer(
            distinct, ITERATIONS, new L2Distance(), KMeansTrainer.Initialisation.PLUSPLUS, 1, seed);
    return Stream.generate(() ->
            trainer.train(data).predict(data).stream()
                .mapToInt(answer -> answer.getOutput().getID())
                .toArray())
        .limit(RESTARTS)
        .min(Comparator.comparingDouble(found -> scatter(points, found, groups)))
        .orElseThrow();
  }

  static int[] hdbscan(double[][] points) {
    if (points.length < 2 * SMALLEST_CLUSTER
        || Arrays.stream(points).allMatch(point -> Arrays.equals(point, points[0]))) {
      return new int[points.length];
    }
    return new HdbscanTrainer(
            SMALLEST_CLUSTER,
            new L2Distance(),
            SMALLEST_CLUSTER,
            1,
            NeighboursQueryFactoryType.BRUTE_FORCE)
        .train(dataset(points)).getClusterLabels().stream().mapToInt(Integer::intValue).toArray();
  }

  private static double scatter(double[][] points, int[] found, int groups) {
    Birch.Feature[] clusters = new Birch.Feature[groups];
    Arrays.setAll(clusters, group -> new Birch.Feature(points[0].length));
    for (int i = 0; i < points.length; i++) {
      clusters[found[i]].add(Birch.Feature.of(points[i]));
    }
    return Arrays.stream(clusters).mapToDouble(Birch.Feature::scatter).sum();
  }

  private static MutableDataset<ClusterID> dataset(double[][] points) {
    ClusteringFactory factory = new ClusteringFactory();
    MutableDataset<ClusterID> data =
        new MutableDataset<>(new SimpleDataSourceProvenance("points", factory), factory);
    String[] names =
        IntStream.range(0, points[0].length).mapToObj(Integer::toString).toArray(String[]::new);
    for (double[] point : points) {
      data.add(new ArrayExample<>(factory.getUnknownOutput(), names, point));
    }
    return data;
  }
}

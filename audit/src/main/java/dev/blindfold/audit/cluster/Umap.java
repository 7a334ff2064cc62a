package dev.blindfold.audit.cluster;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Uniform manifold approximation and projection to the plane, with its authors' default settings.
 */
public final class Umap {
  private static final int NEIGHBOURS = 15;
  private static final int EPOCHS = 200;
  private static final int NEGATIVE_SAMPLES = 5;

  /** The curve 1 / (1 + A d^2B) that fits a minimum distance of 0.1. */
  private static final double A = 1.577;

  private static final double B = 0.895;

  private Umap() {}

  private record Edge(int from, int to) {}

  /** Lays out points that are given as principal components, starting from the first two. */
  public static double[][] layout(double[][] points, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double extent =
        Arrays.stream(points).mapToDouble(point -> Math.abs(point[0])).max().orElse(0) + 1e-12;
    double[][] layout = new double[points.length][2];
    for (int i = 0; i < points.length; i++) {
      for (int axis = 0; axis < 2; axis++) {
        layout[i][axis] =
            10 * points[i][axis % points[i].length] / extent + random.nextDouble(-0.01, 0.01);
      }
    }
    Map<Edge, Double> graph = fuzzyGraph(points);
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
      double rate = 1 - (double) epoch / EPOCHS;
      graph.forEach((edge, weight) -> {
        if (random.nextDouble() < weight) {
          attract(layout[edge.from()], layout[edge.to()], rate);
          for (int i = 0; i < NEGATIVE_SAMPLES; i++) {
            repel(layout[edge.from()], layout[random.nextInt(layout.length)], rate);
          }
        }
      });
    }
    return layout;
  }

  /** Each point's neighbours, weighted to a total of log₂ k, and joined with their reverses. */
  private static Map<Edge, Double> fuzzyGraph(double[][] points) {
    Map<Edge, Double> graph = new LinkedHashMap<>();
    int[][] neighbours = Points.neighbours(points, NEIGHBOURS - 1);
    for (int i = 0; i < points.length; i++) {
      double[] point = points[i];
      double[] distances =
          Arrays.stream(neighbours[i])
              .mapToDouble(j -> Math.sqrt(Points.squaredDistance(point, points[j])))
              .toArray();
      double low = 1e-9;
      double high = 1e3;
      for (int step = 0; step < 40; step++) {
        double width = Math.sqrt(low * high);
        if (Arrays.stream(distances)
                .map(distance -> Math.exp((distances[0] - distance) / width))
                .sum()
            > Math.log(NEIGHBOURS) / Math.log(2)) {
          high = width;
        } else {
          low = width;
        }
      }
      for (int k = 0; k < distances.length; k++) {
        double weight = Math.exp(Math.min(0, distances[0] - distances[k]) / high);
        graph.merge(new Edge(i, neighbours[i][k]), weight, (a, b) -> a + b - a * b);
        graph.merge(new Edge(neighbours[i][k], i), weight, (a, b) -> a + b - a * b);
      }
    }
    return graph;
  }

  private static void attract(double[] a, double[] b, double rate) {
    double squared = Points.squaredDistance(a, b) + 1e-12;
    double power = Math.pow(squared, B);
    for (int axis = 0; axis < 2; axis++) {
      double step =
          rate * clip(-2 * A * B * power / squared / (1 + A * power) * (a[axis] - b[axis]));
      a[axis] += step;
      b[axis] -= step;
    }
  }

  private static void repel(double[] a, double[] b, double rate) {
    double squared = Points.squaredDistance(a, b);
    double force = 2 * B / ((0.001 + squared) * (1 + A * Math.pow(squared, B)));
    for (int axis = 0; axis < 2; axis++) {
      a[axis] += rate * clip(force * (a[axis] - b[axis]));
    }
  }

  private static double clip(double gradient) {
    return Math.clamp(gradient, -4, 4);
  }
}

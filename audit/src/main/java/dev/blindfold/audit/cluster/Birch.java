package dev.blindfold.audit.cluster;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** BIRCH: a tree of small clusters built in one pass, whose leaves Ward's method then joins. */
final class Birch {
  private static final double THRESHOLD = 0.5;
  private static final int BRANCHING = 50;

  private Birch() {}

  /** A clustering feature: a count, a sum and a sum of squares, and those of its children. */
  static final class Feature {
    private final double[] sum;
    private final double[] centre;
    private final List<Feature> children = new ArrayList<>();
    private double squares;
    private int count;

    Feature(int dimensions) {
      sum = new double[dimensions];
      centre = new double[dimensions];
    }

    static Feature of(double[] point) {
      Feature feature = new Feature(point.length);
      System.arraycopy(point, 0, feature.sum, 0, point.length);
      System.arraycopy(point, 0, feature.centre, 0, point.length);
      feature.squares = Arrays.stream(point).map(value -> value * value).sum();
      feature.count = 1;
      return feature;
    }

    Feature add(Feature other) {
      count += other.count;
      squares += other.squares;
      for (int i = 0; i < sum.length; i++) {
        sum[i] += other.sum[i];
        centre[i] = sum[i] / count;
      }
      return this;
    }

    /** The sum of squared distances from the centre. */
    double scatter() {
      return squares - count * Arrays.stream(centre).map(value -> value * value).sum();
    }

    private double distance(Feature other) {
      return Points.squaredDistance(centre, other.centre);
    }

    private Feature adopt(Feature child) {
      children.add(child);
      return add(child);
    }

    private Stream<Feature> leaves() {
      return children.isEmpty() ? Stream.of(this) : children.stream().flatMap(Feature::leaves);
    }
  }

  static int[] cluster(double[][] points, int groups) {
    int dimensions = points[0].length;
    Feature root = new Feature(dimensions).adopt(Feature.of(points[0]));
    for (int i = 1; i < points.length; i++) {
      insert(root, Feature.of(points[i]));
      if (root.children.size() > BRANCHING) {
        List<Feature> halves = split(root);
        root = new Feature(dimensions).adopt(halves.get(0)).adopt(halves.get(1));
      }
    }
    List<Feature> leaves = root.leaves().toList();
    int[] joined = ward(leaves.stream().map(leaf -> Feature.of(leaf.centre)).toList(), groups);
    return Arrays.stream(points)
        .parallel()
        .mapToInt(point -> joined[nearest(leaves, Feature.of(point))])
        .toArray();
  }

  private static void insert(Feature node, Feature point) {
    node.add(point);
    int at = nearest(node.children, point);
    Feature closest = node.children.get(at);
    if (!closest.children.isEmpty()) {
      insert(closest, point);
      if (closest.children.size() > BRANCHING) {
        node.children.addAll(split(node.children.remove(at)));
      }
      return;
    }
    Feature merged = new Feature(point.sum.length).add(closest).add(point);
    if (merged.scatter() / merged.count <= THRESHOLD * THRESHOLD) {
      closest.add(point);
    } else {
      node.children.add(point);
    }
  }

  /** Divides a node's children between the two that lie farthest apart. */
  private static List<Feature> split(Feature node) {
    List<Feature> seeds =
        node.children.stream()
            .flatMap(a -> node.children.stream().map(b -> List.of(a, b)))
            .max(Comparator.comparingDouble(pair -> pair.get(0).distance(pair.get(1))))
            .orElseThrow();
    List<Feature> halves = List.of(new Feature(node.sum.length), new Feature(node.sum.length));
    node.children.forEach(child -> halves.get(nearest(seeds, child)).adopt(child));
    return halves;
  }

  private static int nearest(List<Feature> candidates, Feature target) {
    int best = 0;
    double least = Double.POSITIVE_INFINITY;
    for (int i = 0; i < candidates.size(); i++) {
      double distance = candidates.get(i).distance(target);
      if (distance < least) {
        least = distance;
        best = i;
      }
    }
    return best;
  }

  /** Joins the pair that adds least scatter until {@code groups} are left. */
  private static int[] ward(List<Feature> clusters, int groups) {
    int[] owner = IntStream.range(0, clusters.size()).toArray();
    List<Integer> alive = new ArrayList<>(Arrays.stream(owner).boxed().toList());
    int[] partner = owner.clone();
    double[] cost = new double[owner.length];
    // A join never brings a cluster nearer to the others, so only those that pointed at it are
    // stale.
    List<Integer> stale = List.copyOf(alive);
    while (alive.size() > groups) {
      for (int i : stale) {
        cost[i] = Double.POSITIVE_INFINITY;
        Feature a = clusters.get(i);
        for (int j : alive) {
          Feature b = clusters.get(j);
          double added = a.distance(b) * a.count * b.count / (a.count + b.count);
          if (j != i && added < cost[i]) {
            cost[i] = added;
            partner[i] = j;
          }
        }
      }
      int kept = Collections.min(alive, Comparator.comparingDouble(i -> cost[i]));
      int gone = partner[kept];
      clusters.get(kept).add(clusters.get(gone));
      alive.remove(Integer.valueOf(gone));
      Arrays.setAll(owner, i -> owner[i] == gone ? kept : owner[i]);
      stale = alive.stream().filter(i -> partner[i] == gone || partner[i] == kept).toList();
    }
    return owner;
  }
}

package dev.blindfold.client.internal.csps;

import dev.blindfold.core.Shapes;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holographic reduced representations, over the plane or along a path through it. */
public final class HrrBinding implements Binding {
  private final Hrr hrr;
  private final boolean projection;
  private final int size;
  private final int plane;
  private final int @Nullable [] path;

  HrrBinding(Kind kind, boolean projection, int[] shape) {
    this.projection = projection;
    this.size = Shapes.size(shape);
    this.plane = shape[1] * shape[2];
    this.hrr =
        kind == Kind.HRR_2D ? new Hrr(shape[0], shape[1], shape[2]) : new Hrr(shape[0], 1, plane);
    this.path = kind == Kind.HILBERT ? hilbert(shape[1], shape[2]) : null;
  }

  /**
   * A plane's positions in the order of the Hilbert curve through the smallest square around it.
   */
  public static int[] hilbert(int height, int width) {
    int side = Integer.highestOneBit(2 * Math.max(height, width) - 1);
    IntStream.Builder path = IntStream.builder();
    for (int step = 0; step < side * side; step++) {
      int x = 0;
      int y = 0;
      // Each pair of bits names a quadrant; the curve in the lower two is mirrored on a diagonal.
      for (int half = 1, rest = step; half < side; half *= 2, rest /= 4) {
        int quadrant = rest % 4;
        int nextX =
            quadrant == 0 ? y : quadrant == 1 ? x : quadrant == 2 ? x + half : 2 * half - 1 - y;
        y = quadrant == 0 ? x : quadrant == 3 ? half - 1 - x : y + half;
        x = nextX;
      }
      if (x < width && y < height) {
        path.add(y * width + x);
      }
    }
    return path.build().toArray();
  }

  @Override
  public Key draw(Random random) {
    if (projection) {
      return key(hrr.newSecret(random));
    }
    float[] values = new float[size];
    for (int i = 0; i < size; i++) {
      values[i] = (float) (random.nextGaussian() / Math.sqrt(plane));
    }
    return key(values);
  }

  @Override
  public Key key(float[] values) {
    Hrr.Secret secret = hrr.secretOf(values);
    return key(projection ? secret.scaled(-0.5) : secret);
  }

  private Key key(Hrr.Secret secret) {
    return new Key() {
      @Override
      public float[] bind(float[] plain) {
        return moved(hrr.bind(moved(plain, true), secret), false);
      }

      @Override
      public float[] unbind(float[] bound) {
        return moved(
            hrr.unbind(moved(bound, true), projection ? secret : secret.scaled(-1)), false);
      }

      @Override
      public float[] values() {
        float[] impulses = new float[size];
        for (int at = 0; at < size; at += plane) {
          impulses[at] = 1;
        }
        return hrr.bind(impulses, secret);
      }
    };
  }

  private float[] moved(float[] values, boolean ontoPath) {
    if (path == null) {
      return values;
    }
    float[] moved = new float[size];
    for (int i = 0; i < size; i++) {
      int place = i - i % plane + path[i % plane];
      moved[ontoPath ? i : place] = values[ontoPath ? place : i];
    }
    return moved;
  }
}

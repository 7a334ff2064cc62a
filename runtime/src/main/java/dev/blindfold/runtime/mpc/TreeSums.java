package dev.blindfold.runtime.mpc;

import dev.blindfold.core.mpc.Operation;

/**
 * The steps of trees that need no traffic. Each takes the party's share of the number {@code one}.
 */
final class TreeSums {
  private TreeSums() {}

  static int[] sparse(Operation.Sparse layer, int[] x, int batch, int one) {
    int[] terms = layer.terms();
    int[] sources = layer.sources();
    int[] weights = layer.weights();
    int[] out = new int[batch * terms.length];
    for (int from = 0, to = 0; to < out.length; from += x.length / batch) {
      for (int output = 0, term = 0; output < terms.length; output++) {
        int sum = one * layer.biases()[output];
        for (int end = term + terms[output]; term < end; term++) {
          sum += weights[term] * x[from + sources[term]];
        }
        out[to++] = sum;
      }
    }
    return out;
  }

  /** Visits every node, since no party knows which way a split went. */
  static int[] paths(Operation.Paths trees, int[] x, int batch, int count, int one) {
    int[] out = new int[count];
    int[] falseBranches = new int[trees.nodes().length];
    for (int from = 0, to = 0; to < count; from += x.length / batch) {
      int waiting = 0;
      int wrong = -one;
      for (int node : trees.nodes()) {
        if (node == Operation.Paths.LEAF) {
          out[to++] = wrong;
          wrong = waiting == 0 ? -one : falseBranches[--waiting];
        } else {
          falseBranches[waiting++] = wrong + x[from + node];
          wrong += one - x[from + node];
        }
      }
    }
    return out;
  }
}

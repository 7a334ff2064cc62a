package dev.blindfold.core;

import java.util.List;

/** The three servers of an {@code mpc} model, inside this process. */
public interface LocalRoles extends Graphs {
  /** The names of the threads that play the follower and the dealer begin with this. */
  String THREADS = "blindfold-mpc";

  String followerName();

  /** Every graph is loaded already. */
  @Override
  default void load(String graph) {}

  @Override
  default List<TensorData> run(String graph, List<TensorData> inputs) {
    return List.of(run(graph, inputs.getFirst()));
  }

  @Override
  TensorData run(String graph, TensorData input);
}

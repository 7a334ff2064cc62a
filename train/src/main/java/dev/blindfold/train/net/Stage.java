package dev.blindfold.train.net;

import java.util.List;

/** A named part of a network, after which it can be cut. */
public record Stage(String name, Layer layer) {
  public static Layer joined(List<Stage> stages) {
    return Layers.sequence(stages.stream().map(Stage::layer).toList());
  }
}

package dev.blindfold.example;

import dev.blindfold.client.Classifier;
import java.net.URI;
import java.nio.file.Path;

/** Classifies one image through a server. Its arguments are MODEL, URL and IMAGE. */
public final class Classify {
  private Classify() {}

  public static void main(String[] args) {
    try (Classifier classifier =
        Classifier.builder(Path.of(args[0])).server(URI.create(args[1])).open()) {
      System.out.println(classifier.classify(Path.of(args[2])));
    }
  }
}

package dev.blindfold.example;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.Endpoint;
import dev.blindfold.core.Token;
import java.net.URI;
import java.nio.file.Path;

/**
 * Classifies one image with an mpc model, which needs no native code. Its arguments are MODEL, the
 * leader's URL, the follower's NAME, the leader's CERTIFICATE and TOKEN, and IMAGE.
 */
public final class ClassifyShared {
  private ClassifyShared() {}

  public static void main(String[] args) {
    Endpoint leader =
        Endpoint.of(URI.create(args[1]))
            .trusting(Path.of(args[3]))
            .withToken(Token.read(Path.of(args[4])));
    try (Classifier classifier =
        Classifier.builder(Path.of(args[0])).server(leader).followerName(args[2]).open()) {
      System.out.println(classifier.classify(Path.of(args[5])));
    }
  }
}

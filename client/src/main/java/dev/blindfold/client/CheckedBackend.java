package dev.blindfold.client;

import dev.blindfold.core.Backend;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.TensorSpec;
import dev.blindfold.core.model.ClientManifest;

/** No scheme ever sees a reply of the wrong type or shape, or a NaN that a ReLU could hide. */
record CheckedBackend(Backend server, ClientManifest manifest) implements Backend {
  @Override
  public TensorData run(String graph, TensorData input) {
    return checked(server.run(graph, input), graph, input);
  }

  @Override
  public TensorData runIn(byte[] space, String graph, TensorData input) {
    return checked(server.runIn(space, graph, input), graph, input);
  }

  private TensorData checked(TensorData reply, String graph, TensorData input) {
    TensorSpec expected = manifest.graph(graph).output();
    if (!expected.matches(reply, input.shape()[0])) {
      throw new ServerException(
          "the server's reply is " + reply + ", not " + input.shape()[0] + " of " + expected);
    }
    for (float value : reply.type() == DataType.FP32 ? reply.floats() : new float[0]) {
      if (!Float.isFinite(value)) {
        throw new ServerException("the server's reply holds a value that is not a finite number");
      }
    }
    return reply;
  }
}

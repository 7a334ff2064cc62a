package dev.blindfold.cli;

import static java.util.stream.Collectors.joining;

import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Scratch;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.device.CommandList;
import dev.blindfold.server.IdentityFile;
import dev.blindfold.server.InferenceServer;
import dev.blindfold.server.Peer;
import dev.blindfold.server.Role;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/**
 * Runs tiny models from import to prediction. The launcher does this once after a build, so that
 * Java can keep the classes of the commands in its AOT caches, and start them faster.
 */
public final class WarmUp {
  private WarmUp() {}

  static byte[] tinyNetwork() {
    return tinyNetwork("Tanh");
  }

  static byte[] tinyNetwork(String activation) {
    GraphBuilder onnx = new GraphBuilder();
    String input = onnx.input(GraphSpec.INPUT, DataType.FP32, 1, 1, 2, 2);
    String scores =
        onnx.node(
            "Conv",
            input,
            onnx.constant(
                TensorData.ofFloats(new int[] {2, 1, 2, 2}, new float[] {1, 0, 0, 1, 0, 1, 1, 0})));
    return onnx.build(onnx.node(activation, scores), DataType.FP32, 1, 2, 1, 1).toByteArray();
  }

  /** The arguments start a Java that runs {@link CommandList}, and so makes the device's cache. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Scratch.cleanUpAtExit();
    try (Scratch scratch = Scratch.folder("blindfold-warm-up")) {
      Path folder = scratch.path();
      Path png = Files.write(folder.resolve("tiny.png"), new Image(3, 3, 3, new byte[27]).png());
      Path jpeg = folder.resolve("tiny.jpg");
      ImageIO.write(ImageIO.read(png.toFile()), "jpeg", jpeg.toFile());
      Path pad = imported(folder, "Tanh", "--offload=all");
      Path mpc = imported(folder, "Relu", "--scheme=mpc");
      Path dealersKey = folder.resolve("dealer");
      Path followersKey = folder.resolve("follower");
      String dealerName = IdentityFile.name(dealersKey);
      String name = IdentityFile.name(followersKey);
      try (InferenceServer server = InferenceServer.start(pad, "127.0.0.1", 0);
          InferenceServer dealer = serve(new Role.Dealer(dealersKey));
          InferenceServer follower = serve(new Role.Follower(followersKey, peer(dealer)), mpc);
          InferenceServer leader = serve(new Role.Leader(peer(follower), dealerName), mpc)) {

        ProcessBuilder device = new ProcessBuilder(args).inheritIO();
        device.environment().put("BLINDFOLD_STATE", folder.toString());
        Stream.of(
                List.of("inspect", pad),
                List.of("pads", pad, "--count", 1),
                List.of("predict", pad, png, "--server", server.uri(), "--json"),
                List.of("predict", pad, jpeg),
                List.of("predict", mpc, png, "--server", leader.uri(), "--follower-name", name))
            .map(command -> command.stream().map(Object::toString).collect(joining("\n")))
            .forEach(device.command()::add);
        device.start().waitFor();
      }
    }
  }

  private static Path imported(Path folder, String activation, String option) throws IOException {
    Path network = Files.write(folder.resolve(activation + ".onnx"), tinyNetwork(activation));
    Path model = folder.resolve(activation);
    PrintWriter quiet = new PrintWriter(Writer.nullWriter());
    Main.CONSOLE.run(quiet, quiet, "import", network.toString(), "--out", model.toString(), option);
    return model;
  }

  private static InferenceServer serve(Role role, Path... models) {
    return InferenceServer.builder(List.of(models)).role(role).port(0).start();
  }

  private static Peer peer(InferenceServer server) {
    return new Peer(server.uri(), null, null);
  }
}

package dev.blindfold.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import ai.onnx.proto.OnnxMl.AttributeProto.AttributeType;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import com.google.protobuf.ByteString;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.core.DataType;
import dev.blindfold.core.image.Image;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the tutorial's shell commands, with only their ports changed, on stand-ins for the files
 * that its Python writes.
 */
@Tag("tutorial")
class TutorialIT {
  private static final Pattern PORT = Pattern.compile("(?<=--port |127\\.0\\.0\\.1:)\\d+");

  private static final int SIDE = 8;

  @TempDir static Path scans;
  @TempDir static Path table;
  @AutoClose private static Shell partOne;
  @AutoClose private static Shell partTwo;

  /** The parts run side by side, to save time. */
  @BeforeAll
  static void start() throws IOException {
    String[] parts = onFreePorts(Files.readString(Path.of("../docs/tutorial.md"))).split("\n## ");
    assertThat(Stream.of(parts).map(part -> commands(part).isEmpty()))
        .containsExactly(true, false, false);
    writeScans();
    writeForestAndPatients();
    partOne = Shell.start(scans, commands(parts[1]));
    partTwo = Shell.start(table, commands(parts[2]));
  }

  /** Ten scans are enough for the attacks to run, but too few for a verdict. */
  @Test
  void scansAreLearntServedAndAudited() throws Exception {
    Run run = partOne.succeeds();
    assertThat(run.out().replace("\r\n", "\n"))
        .containsSubsequence(
            "Wrote model",
            "Accuracy",
            "100.00%",
            "Scored 10 of the 22 examples in xrays",
            "Listening on http://127.0.0.1:",
            "input,label,confidence\nnew/22.png,normal,",
            "\nnew/23.png,pneumonia,",
            "\nmodel: Inconclusive: even an attacker who sees the input")
        .contains("Added 100 pads");
    assertThat(run.err()).doesNotContain("on the spot");
    assertThat(scans.resolve("report/index.html")).isNotEmptyFile();
  }

  @Test
  void aForestIsImportedAndRunOnThreeServers() throws Exception {
    assertThat(partTwo.succeeds().out().replace("\r\n", "\n"))
        .containsSubsequence(
            "Against the original, on 3 rows: the same answer for 100.00%",
            "Accuracy: 66.67% private, 66.67% original",
            """
            input,label,confidence
            patients.csv:2,malignant,0.750000
            patients.csv:3,benign,0.875000
            patients.csv:4,benign,0.875000
            """);
  }

  private static String commands(String markdown) {
    return Pattern.compile("(?s)```sh\n(.*?)```")
        .matcher(markdown)
        .results()
        .map(block -> block.group(1))
        .collect(joining());
  }

  /** A developer may have a server of their own on port 8000. */
  private static String onFreePorts(String page) throws IOException {
    Map<String, ServerSocket> free = new HashMap<>();
    try {
      for (String port : PORT.matcher(page).results().map(MatchResult::group).distinct().toList()) {
        free.put(port, new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
      }
      return PORT.matcher(page)
          .replaceAll(port -> String.valueOf(free.get(port.group()).getLocalPort()));
    } finally {
      for (ServerSocket socket : free.values()) {
        socket.close();
      }
    }
  }

  /**
   * Dark and bright noise. An audit needs ten scans to test on, and training would hold out that
   * many only from fifty, so they come as a test part.
   */
  private static void writeScans() throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < 24; i++) {
      byte[] pixels = new byte[SIDE * SIDE];
      for (int at = 0; at < pixels.length; at++) {
        pixels[at] = (byte) (i % 2 * 160 + random.nextInt(96));
      }
      String part = i < 12 ? "xrays/train/" : "xrays/test/";
      String folder = i < 22 ? part + List.of("normal", "pneumonia").get(i % 2) : "new";
      Files.write(
          Files.createDirectories(scans.resolve(folder)).resolve(i + ".png"),
          new Image(1, SIDE, SIDE, pixels).png());
    }
  }

  /**
   * As skl2onnx writes the pipeline: an input for each column, an imputer, and trees. The one tree
   * asks whether the radius is above 15, and is wrong about the patient whose radius is imputed.
   */
  private static void writeForestAndPatients() throws IOException {
    Files.writeString(
        table.resolve("patients.csv"),
        """
        mean radius,mean texture,label
        20.5,17,malignant
        11.25,21,benign
        ,19,malignant
        """);
    List<String> classes = List.of("benign", "malignant");
    Map<String, List<?>> tree =
        Map.ofEntries(
            Map.entry("nodes_treeids", List.of(0, 0, 0)),
            Map.entry("nodes_nodeids", List.of(0, 1, 2)),
            Map.entry("nodes_modes", List.of("BRANCH_LEQ", "LEAF", "LEAF")),
            Map.entry("nodes_featureids", List.of(0, 0, 0)),
            Map.entry("nodes_values", List.of(15f, 0f, 0f)),
            Map.entry("nodes_truenodeids", List.of(1, 0, 0)),
            Map.entry("nodes_falsenodeids", List.of(2, 0, 0)),
            Map.entry("class_treeids", List.of(0, 0)),
            Map.entry("class_nodeids", List.of(1, 2)),
            Map.entry("class_ids", List.of(0, 0)),
            Map.entry("class_weights", List.of(0.125f, 0.75f)),
            Map.entry("classlabels_strings", classes));
    NodeProto.Builder imputer =
        ml("Imputer", Map.of("imputed_value_floats", List.of(14f, 19f)), "row", "filled");
    imputer
        .addAttributeBuilder()
        .setName("replaced_value_float")
        .setType(AttributeType.FLOAT)
        .setF(Float.NaN);
    GraphProto.Builder graph =
        GraphProto.newBuilder()
            .setName("forest")
            .addInput(Protos.valueInfo("mean_radius", DataType.FP32, -1, 1))
            .addInput(Protos.valueInfo("mean_texture", DataType.FP32, -1, 1))
            .addNode(Protos.node("Concat", Map.of("axis", 1), "row", "mean_radius", "mean_texture"))
            .addNode(imputer)
            .addNode(ml("TreeEnsembleClassifier", tree, "filled", "label", "scores"))
            .addNode(ml("ZipMap", Map.of("classlabels_strings", classes), "scores", "map"));
    graph
        .addOutputBuilder()
        .setName("label")
        .getTypeBuilder()
        .getTensorTypeBuilder()
        .setElemType(TensorProto.DataType.STRING_VALUE);
    graph.addOutputBuilder().setName("map");
    ModelProto.Builder model =
        ModelProto.newBuilder().setIrVersion(8).setProducerName("skl2onnx").setGraph(graph);
    model.addOpsetImportBuilder().setVersion(15);
    model.addOpsetImportBuilder().setDomain("ai.onnx.ml").setVersion(1);
    Files.write(table.resolve("forest.onnx"), model.build().toByteArray());
  }

  private static NodeProto.Builder ml(
      String operator, Map<String, List<?>> lists, String input, String... outputs) {
    NodeProto.Builder node =
        NodeProto.newBuilder()
            .setOpType(operator)
            .setDomain("ai.onnx.ml")
            .addInput(input)
            .addAllOutput(List.of(outputs));
    lists.forEach((name, values) -> {
      var list = node.addAttributeBuilder().setName(name);
      for (Object value : values) {
        switch (value) {
          case Integer whole -> list.setType(AttributeType.INTS).addInts(whole);
          case Float number -> list.setType(AttributeType.FLOATS).addFloats(number);
          default ->
              list.setType(AttributeType.STRINGS)
                  .addStrings(ByteString.copyFromUtf8((String) value));
        }
      }
    });
    return node;
  }
}

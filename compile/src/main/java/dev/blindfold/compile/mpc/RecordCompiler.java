package dev.blindfold.compile.mpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.client.internal.mpc.Encoding;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.compile.records.Ranges;
import dev.blindfold.compile.records.RecordModel;
import dev.blindfold.core.Input;
import dev.blindfold.core.Json;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.Columns;
import dev.blindfold.core.table.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Compiles a network of records. The device brings each feature to one range, and refuses a record
 * that lies outside it.
 */
final class RecordCompiler {
  private static final int CORNERS = 64;
  private static final int SAMPLES = 256;

  private RecordCompiler() {}

  static ModelWriter compile(
      RecordModel source, List<? extends Supplier<? extends Input>> samples) {
    Ranges ranges = Ranges.of(source, samples.stream().map(Supplier::get));
    Encoding encoding = new Encoding(ranges.unitFeatures(), false);
    List<Numbers> calibration = new ArrayList<>(corners(encoding.size()));
    samples.stream()
        .limit(SAMPLES)
        .forEach(row ->
            calibration.add(new Numbers(encoding.apply(source.columns().scaled(row.get())))));
    int width = source.features().size();
    Columns unit =
        Columns.of(
            IntStream.range(0, width)
                .<Column>mapToObj(i -> new Column.Raw(Integer.toString(i + 1), i, false, -1, 1))
                .toList());
    ModelWriter model =
        MpcCompiler.compile(
            new TracedGraph(source.scaled(ranges.centres(), ranges.reaches())),
            Preprocessing.of(unit),
            calibration,
            true);
    model.clientFile(Encoding.FILE, Json.write(encoding).getBytes(UTF_8));
    model.narrowInput(Preprocessing.of(ranges.columns()));
    return model;
  }

  /**
   * Records with every feature far out at once. Scales that hold these, with their headroom, hold
   * the records that the device accepts, and not only usual ones.
   */
  private static List<Numbers> corners(int width) {
    SplittableRandom random = new SplittableRandom(0);
    List<Numbers> corners = new ArrayList<>();
    for (int corner = 0; corner < CORNERS; corner++) {
      float[] values = new float[width];
      for (int i = 0; i < width; i++) {
        values[i] = (corner < 2 ? corner == 0 : random.nextBoolean()) ? 0.5f : -0.5f;
      }
      corners.add(new Numbers(values));
    }
    return corners;
  }
}

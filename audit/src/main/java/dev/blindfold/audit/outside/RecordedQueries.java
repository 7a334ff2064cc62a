package dev.blindfold.audit.outside;

import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Labelled;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.Traffic;
import dev.blindfold.audit.attack.UnitRange;
import dev.blindfold.audit.attack.View;
import dev.blindfold.audit.attack.Words;
import dev.blindfold.audit.truth.Pictures;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.data.Attribute;
import dev.blindfold.data.Coverage;
import dev.blindfold.data.TrafficFile;
import dev.blindfold.train.loop.Trainer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file's queries, shared out between the attacker and the victims. */
public final class RecordedQueries {
  /** The most of a recording that is held in memory. */
  private static final double MAX_BYTES = 1.2e9;

  /** The side of the smallest image that is recognised in a flat row. */
  private static final int LEAST_SIDE = 8;

  private final TrafficFile file;
  private final Layout sent;
  private final List<String> notices;

  /** The attacker's rows, and then the victims'. */
  private final int[] rows;

  private final int attackers;

  /** One side's examples, and what was sent of them. */
  public record Side(Labelled examples, Evidence traffic, @Nullable Labelled sensitive) {}

  /** What the attacker learns from, and what it is scored on. */
  public record Sides(Side attacker, Side victim, Coverage scored) {}

  /**
   * A third of the inputs are private, as far as the limits allow. An input that recurs is scored
   * once at most, and then the attacker gets none of its queries.
   */
  public RecordedQueries(
      TrafficFile file, int mostAttackers, int mostVictims, RandomGenerator random) {
    this.file = file;
    this.sent = Layout.of(file.sent().shape());
    this.notices = new ArrayList<>(file.notices());
    TrafficFile.Array inputs = file.inputs();
    double bytes =
        (double) Float.BYTES
            * (Shapes.size(sent.shape()) + (inputs == null ? 0 : Shapes.size(inputs.shape())));
    int room = (int) (Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / 3.0) / bytes);
    int[] order = Trainer.shuffled(file.size(), random);
    Set<Long> seen = new HashSet<>();
    int[] distinct =
        Arrays.stream(order).filter(row -> seen.add(file.fingerprints()[row])).toArray();
    int[] victims =
        Arrays.copyOf(distinct, Math.min(mostVictims, Math.min(distinct.length, room) / 3));
    Set<Long> taken =
        Arrays.stream(victims)
            .mapToObj(row -> file.fingerprints()[row])
            .collect(Collectors.toSet());
    this.rows =
        IntStream.concat(
                Arrays.stream(order)
                    .filter(row -> !taken.contains(file.fingerprints()[row]))
                    .limit(Math.min(mostAttackers, room - victims.length)),
                Arrays.stream(victims))
            .toArray();
    this.attackers = rows.length - victims.length;
    if (distinct.length < file.size()) {
      notices.add(
          file.size() - distinct.length + " queries repeat an input, and no input is scored twice");
    }
  }

  public int attackers() {
    return attackers;
  }

  public int victims() {
    return rows.length - attackers;
  }

  public Sides read() {
    Words traffic = sent.words(file.rows(file.sent(), rows));
    TrafficFile.Array array = file.inputs();
    Signal inputs = array == null ? null : inputs(array);
    Map<Coverage.Reason, Integer> leftOut = new LinkedHashMap<>();
    leftOut.put(Coverage.Reason.ATTACKERS_OWN, attackers);
    leftOut.put(Coverage.Reason.NOT_SAMPLED, file.size() - rows.length);
    leftOut.values().removeIf(count -> count == 0);
    return new Sides(
        side(0, attackers, traffic, inputs),
        side(attackers, rows.length, traffic, inputs),
        new Coverage(
            file.name(),
            Coverage.Basis.ALL,
            victims(),
            file.size(),
            leftOut,
            0,
            List.copyOf(notices)));
  }

  private Side side(int from, int to, Words traffic, @Nullable Signal inputs) {
    Signal part =
        inputs == null ? null : new Signal(inputs.shape(), to - from, i -> inputs.row(from + i));
    Function<Attribute, Labelled> labelled =
        attribute ->
            new Labelled(
                attribute.values(),
                Arrays.stream(rows, from, to).map(row -> attribute.indices()[row]).toArray(),
                part);
    Words words =
        new Words(traffic.type(), traffic.shape(), Arrays.copyOfRange(traffic.rows(), from, to));
    return new Side(
        labelled.apply(file.labels()),
        Evidence.of(new Traffic(Map.of(View.RECEIVED, words))),
        file.sensitive() == null ? null : labelled.apply(file.sensitive()));
  }

  /** The inputs from 0 to 1: as images if they can be, and as records otherwise. */
  private Signal inputs(TrafficFile.Array array) {
    float[][] values = file.rows(array, rows);
    Layout layout = Layout.of(array.shape());
    int length = Shapes.size(layout.shape());
    int side = (int) Math.sqrt(length);
    boolean pixels = array.least() >= 0 && array.most() <= 255;
    if (!layout.isSpatial() && pixels && side >= LEAST_SIDE && side * side == length) {
      layout = Layout.of(new int[] {side, side});
    }
    int[] shape = layout.shape();
    if (!layout.isSpatial() || (shape[0] != 1 && shape[0] != 3)) {
      notices.add(
          "The inputs are read as records of "
              + length
              + " numbers, each scaled by its own spread");
      Signal records = Signal.of(new int[] {1, 1, length}, values);
      return UnitRange.Bend.fit(records.first(attackers)).apply(records);
    }
    double black = pixels ? 0 : array.least();
    double white =
        !pixels ? array.most() : array.most() <= 1 ? 1 : array.most() > 127 ? 255 : array.most();
    notices.add(
        String.format(
            Locale.ROOT,
            "The inputs are read as %dx%d %s images, from %.3g for black to %.3g for white",
            shape[2],
            shape[1],
            shape[0] == 1 ? "grey" : "colour",
            black,
            white));
    Preprocessing small = Thumbnails.of(shape, sent);
    notices.addAll(Thumbnails.notices(shape, small));
    Image[] images = new Image[values.length];
    for (int i = 0; i < images.length; i++) {
      images[i] = small.fit(Pictures.draw(layout.arranged(values[i]), shape, black, white));
    }
    return Signal.pixels(small.shape(), images.length, i -> images[i]);
  }
}

package dev.blindfold.audit.truth;

import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.Traffic;
import dev.blindfold.audit.attack.View;
import dev.blindfold.audit.attack.Words;
import dev.blindfold.core.Argmax;
import dev.blindfold.core.Progress;
import dev.blindfold.core.model.OutputKind;
import dev.blindfold.train.loop.Batches;
import dev.blindfold.train.loop.Trainer;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the queries that the attacks need, and gathers each observer's row for each. */
public final class Recorder {

  private static final int BATCH = 64;

  private final float[] blank;
  private final Device device;
  private final OutputKind kind;
  private final List<Observer> observers;

  /** Traffic, and the truths about it that no attacker is given. */
  public record Recording(
      String observer, Evidence evidence, int[] answers, boolean[] partnerIsSame) {}

  /** How many queries each part of a recording has. */
  public record Counts(int queries, int repeated, int partners, int blanks, int timed) {}

  /** {@code blank} is a preprocessed input that the attacker knows. */
  public Recorder(float[] blank, Device device, OutputKind kind) {
    this.kind = kind;
    this.blank = blank;
    this.device = device;
    this.observers = device.observers();
  }

  /** In the order of the device's observers. */
  public List<Recording> record(
      Batches images, Counts counts, RandomGenerator random, Progress progress) {
    int[] answers = new int[counts.queries()];
    List<Traffic> queries = pass(counts.queries(), images::input, answers, progress);
    List<List<Traffic>> repeats =
        Stream.generate(
                () -> pass(counts.repeated(), images::input, new int[counts.repeated()], progress))
            .limit(counts.repeated() == 0 ? 0 : Collections.max(Evidence.POOLS) - 1L)
            .toList();
    int[] order = Trainer.shuffled(counts.partners(), random);
    boolean[] same = new boolean[counts.partners()];
    int[] partners = new int[counts.partners()];
    for (int i = 0; i < same.length; i++) {
      same[i] = order[i] % 2 == 0;
      partners[i] = same[i] ? i : (i + random.nextInt(1, images.size())) % images.size();
    }
    List<Traffic> partnered =
        pass(partners.length, i -> images.input(partners[i]), new int[partners.length], progress);
    List<Traffic> blanks = pass(counts.blanks(), _ -> blank, new int[counts.blanks()], progress);
    List<Signal> gaps = gaps(counts.timed(), images);
    return IntStream.range(0, observers.size())
        .mapToObj(who ->
            new Recording(
                observers.get(who).name(),
                new Evidence(
                    queries.get(who),
                    repeats.stream().map(repeat -> repeat.get(who)).toList(),
                    partnered.get(who),
                    blanks.get(who),
                    gaps.get(who)),
                answers,
                same))
        .toList();
  }

  private List<Traffic> pass(
      int count, IntFunction<float[]> images, int[] answers, Progress progress) {
    List<Traffic> seen =
        observers.stream().map(_ -> new Traffic(new EnumMap<>(View.class))).toList();
    int batch = Math.min(BATCH, device.maxBatch());
    for (int from = 0; from < count; from += batch) {
      float[][] inputs =
          IntStream.range(from, Math.min(count, from + batch))
              .mapToObj(images)
              .toArray(float[][]::new);
      float[][] scores = device.query(inputs);
      for (int item = 0; item < inputs.length; item++) {
        answers[from + item] = Argmax.of(kind.read(scores[item]));
        for (int who = 0; who < observers.size(); who++) {
          keep(observers.get(who).views(item), seen.get(who), from + item, count);
        }
      }
      progress.update("Recording", (long) from + batch, count);
    }
    return seen;
  }

  private static void keep(Map<View, Words> views, Traffic traffic, int query, int count) {
    views.forEach((view, one) ->
        traffic
                .views()
                .computeIfAbsent(view, _ -> new Words(one.type(), one.shape(), new int[count][]))
                .rows()[query] =
            one.rows()[0]);
  }

  private List<Signal> gaps(int count, Batches images) {
    float[][][] rows = new float[observers.size()][count][];
    for (int i = 0; i < count; i++) {
      device.query(new float[][] {images.input(i)});
      for (int who = 0; who < rows.length; who++) {
        long[] gaps = observers.get(who).gapNanos();
        rows[who][i] = new float[gaps.length];
        for (int round = 0; round < gaps.length; round++) {
          rows[who][i][round] = (float) Math.log1p((double) gaps[round]);
        }
      }
    }
    return Arrays.stream(rows)
        .map(own -> Signal.of(new int[] {count == 0 ? 0 : own[0].length}, own))
        .toList();
  }
}

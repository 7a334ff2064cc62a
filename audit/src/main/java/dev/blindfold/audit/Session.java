package dev.blindfold.audit;

import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Labelled;
import dev.blindfold.audit.attack.UnitRange;
import dev.blindfold.audit.truth.Device;
import dev.blindfold.audit.truth.Recorder;
import dev.blindfold.core.Progress;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.OutputKind;
import dev.blindfold.data.Example;
import dev.blindfold.data.SensitiveColumn;
import dev.blindfold.train.loop.Batches;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a device on both sides' examples, in front of its observers. */
final class Session {
  private final Cast cast;
  private final Preprocessing preprocessing;
  private final Batches training;
  private final Batches victims;
  private final UnitRange range;
  private final Labelled own;
  private final Labelled theirs;
  private final Progress progress;

  /**
   * Reads the examples.
   *
   * @param preprocessing the device's
   * @param scoredAs the form in which inputs are rebuilt: the same, or smaller images
   */
  Session(
      Cast cast,
      List<String> classes,
      Preprocessing preprocessing,
      Preprocessing scoredAs,
      Progress progress) {
    this.cast = cast;
    this.preprocessing = preprocessing;
    this.progress = progress;
    this.training = new Batches(cast.attackers(), preprocessing, progress);
    this.victims = new Batches(cast.victims(), preprocessing, progress);
    this.range = UnitRange.fit(scoredAs, training);
    this.own = Labelled.of(classes, scored(training), range);
    this.theirs = Labelled.of(classes, scored(victims), range);
  }

  /** A small image is made from the one that the device takes, which may have been cropped. */
  private Batches scored(Batches examples) {
    if (Arrays.equals(preprocessing.shape(), range.preprocessing().shape())) {
      return examples;
    }
    return new Batches(
        IntStream.range(0, examples.size())
            .mapToObj(i -> new Example(examples.label(i), i, () -> examples.image(i)))
            .toList(),
        range.preprocessing(),
        progress);
  }

  Batches victims() {
    return victims;
  }

  UnitRange range() {
    return range;
  }

  /** {@code model} is null unless the device runs one of Blindfold's. */
  Recordings record(
      String name,
      Device device,
      Queries queries,
      @Nullable ClientFolder model,
      @Nullable SensitiveColumn sensitive,
      long seed) {
    progress.note(
        "Recording "
            + name
            + " on "
            + victims.size()
            + " private inputs, for an attacker with "
            + training.size()
            + " of its own");
    SplittableRandom random = new SplittableRandom(seed).split();
    Knowledge.Held held = model == null ? null : new Knowledge.Held(model, training);
    Recorder recorder =
        new Recorder(
            preprocessing.apply(range.blank()),
            device,
            model == null ? OutputKind.VALUES : model.manifest().output());
    List<Recorder.Recording> rehearsals =
        recorder.record(training, queries.own(training.size(), victims.size()), random, progress);
    List<Recorder.Recording> recordings =
        recorder.record(victims, queries.theirs(victims.size()), random, progress);
    List<Recordings.Recorded> all =
        IntStream.range(0, recordings.size())
            .mapToObj(who ->
                new Recordings.Recorded(
                    device.observers().get(who).isControl(),
                    new Knowledge(
                        own, rehearsals.get(who).evidence(), queries.effort(), seed, held),
                    recordings.get(who)))
            .toList();
    return new Recordings(
        theirs,
        all,
        sensitive == null ? null : Recordings.Sensitive.of(sensitive, cast, own, theirs));
  }
}

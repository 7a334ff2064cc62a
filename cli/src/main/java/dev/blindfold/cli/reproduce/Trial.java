package dev.blindfold.cli.reproduce;

import dev.blindfold.core.Scheme;
import dev.blindfold.train.TrainingRequest;
import dev.blindfold.train.scheme.Preset;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One model to train.
 *
 * @param settings as {@code name=value}, separated by spaces
 */
record Trial(String data, Scheme scheme, Preset preset, String settings, int seed) {
  static final String UNDEFENDED = "noise=none";

  /** The training length of the model that classifies reconstructions. */
  private static final int JUDGE_EPOCHS = 24;

  Trial(String data, Scheme scheme, Preset preset, String settings) {
    this(data, scheme, preset, settings, 0);
  }

  Trial seeded(int other) {
    return new Trial(data, scheme, preset, settings, other);
  }

  Trial withEpochs(int epochs) {
    return new Trial(data, scheme, preset, (settings + " epochs=" + epochs).strip(), seed);
  }

  static Trial csps(String data, String settings) {
    return new Trial(data, Scheme.CSPS, Preset.FAST, settings);
  }

  /** The model that judges reconstructions, where the paper has one: the thesis's Z. */
  Optional<Trial> undefended() {
    return scheme == Scheme.SPLIT
        ? Optional.of(new Trial(data, scheme, preset, UNDEFENDED).withEpochs(JUDGE_EPOCHS))
        : Optional.empty();
  }

  /** Its name among files. */
  String id() {
    return (data + " " + scheme + (preset == Preset.FAST ? "" : " " + preset) + " " + settings)
        .strip()
        .concat(seed == 0 ? "" : " seed=" + seed)
        .replace(' ', '-')
        .replace('=', '_');
  }

  TrainingRequest request(@Nullable Plan plan) {
    Map<String, String> values = new TreeMap<>();
    Pattern.compile("(\\w+)=(\\S+)")
        .matcher(settings)
        .results()
        .forEach(setting -> values.put(setting.group(1), setting.group(2)));
    if (plan != null) {
      values.put("epochs", Integer.toString(plan.epochs));
    }
    return new TrainingRequest(
        scheme, preset, values, plan == null ? Integer.MAX_VALUE : plan.limit, null, seed, false);
  }

  /** How long to train, and on at most how many examples. */
  record Plan(int epochs, int limit) {}
}

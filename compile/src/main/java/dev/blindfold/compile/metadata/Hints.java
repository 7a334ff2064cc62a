package dev.blindfold.compile.metadata;

import dev.blindfold.core.image.Resize;
import dev.blindfold.core.image.Size;
import dev.blindfold.core.model.ModelTask;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a model's files say about it. Each part is absent until some file has said it. */
public final class Hints {
  /** One thing that a file can say. The first file to say it is believed. */
  public static final class Hint<T> {
    private final String topic;
    private @Nullable T value;
    private String source = "";
    private boolean used;

    private Hint(String topic) {
      this.topic = topic;
    }

    public void offer(T offered, String from) {
      if (value == null) {
        value = offered;
        source = from;
      }
    }

    /** What was said, without acting on it. */
    public Optional<T> peek() {
      return Optional.ofNullable(value);
    }

    /** What was said, for acting on it: the user is told. */
    public Optional<T> use() {
      used = value != null;
      return peek();
    }
  }

  public final Hint<ModelTask> task = new Hint<>("the task");
  public final Hint<List<String>> names = new Hint<>("the names");
  public final Hint<Size> size = new Hint<>("the size");
  public final Hint<Integer> channels = new Hint<>("the channels");
  public final Hint<Resize> resize = new Hint<>("the resizing");
  public final Hint<Scaling> scaling = new Hint<>("the scaling");
  public final Hint<Boolean> bgr = new Hint<>("the order of colours");

  private final List<String> remarks = new ArrayList<>();

  public void remark(String line) {
    remarks.add(line);
  }

  /** For the user: what was taken from where, and what was not. */
  public List<String> notices() {
    Map<String, String> taken =
        Stream.of(task, names, size, channels, resize, scaling, bgr)
            .filter(hint -> hint.used)
            .collect(
                Collectors.groupingBy(
                    hint -> hint.source,
                    LinkedHashMap::new,
                    Collectors.mapping(hint -> hint.topic, Collectors.joining(", "))));
    return Stream.concat(
            taken.entrySet().stream()
                .map(entry -> "Taken from " + entry.getKey() + ": " + entry.getValue()),
            remarks.stream())
        .toList();
  }
}

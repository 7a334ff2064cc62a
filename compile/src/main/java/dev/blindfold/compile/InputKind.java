package dev.blindfold.compile;

import ai.onnx.proto.OnnxMl.ModelProto;
import dev.blindfold.compile.metadata.Hints;
import dev.blindfold.compile.records.RecordModel;
import dev.blindfold.core.BadInputException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What an imported model takes. Its file may not say: 64 numbers can be a row, or 8×8 pixels. */
public enum InputKind {
  IMAGES,
  RECORDS,
  /**
   * Images if anything is said about pixels, and else what the form of the model's input suggests.
   */
  GUESS;

  /**
   * The model as one of records, if it is. Its classes and its task are then among the {@code
   * hints}.
   */
  Optional<RecordModel> records(ModelProto source, ImportOptions options, Hints hints) {
    boolean pixels =
        options.bgr()
            || Stream.of(
                    options.scale(),
                    options.mean(),
                    options.std(),
                    options.resize(),
                    options.size())
                .anyMatch(Objects::nonNull);
    if (this == RECORDS && pixels) {
      throw new BadInputException(
          "--scale, --mean, --std, --bgr, --resize and --size are for images; a model of records"
              + " scales its columns in its graph");
    }
    if (this == IMAGES
        || (this == GUESS
            && (pixels
                || hints.size.peek().isPresent()
                || !RecordModel.recognises(source, options.output() != null)))) {
      return Optional.empty();
    }
    RecordModel model = new RecordModel(source, options.output());
    if (!model.classes().isEmpty()) {
      hints.names.offer(model.classes(), "the graph");
    }
    model.task().ifPresent(task -> hints.task.offer(task, "the graph"));
    model.doubt().ifPresent(hints::remark);
    return Optional.of(model);
  }
}

package dev.blindfold.compile;

import dev.blindfold.core.image.Resize;
import dev.blindfold.core.image.Size;
import dev.blindfold.core.model.ModelTask;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about an ONNX file. A null leaves the choice to the file's metadata, and
 * failing that to the importer.
 *
 * @param scale what pixels are divided by: 255, or 1 for a network that rescales them itself
 * @param mean one value, or one for each channel; likewise {@code std}
 * @param classes names in the order of the outputs, or none for numbers
 * @param size height and width, for a network that leaves them open
 * @param output which output to use, for a network that has several, or a value inside it
 * @param binaryData whether the user's data has two classes, which makes one number their logit
 * @param metadata whether to read the file's metadata, and the Hugging Face files beside it
 */
public record ImportOptions(
    @Nullable Double scale,
    double @Nullable [] mean,
    double @Nullable [] std,
    boolean bgr,
    @Nullable Resize resize,
    List<String> classes,
    @Nullable Size size,
    @Nullable String output,
    @Nullable ModelTask task,
    boolean binaryData,
    boolean metadata,
    ImportTarget target) {

  /** Everything as the file says or seems to want it. */
  public static ImportOptions of(ImportTarget target) {
    return new ImportOptions(
        null, null, null, false, null, List.of(), null, null, null, false, true, target);
  }

  public ImportOptions withTask(@Nullable ModelTask chosen) {
    return new ImportOptions(
        scale, mean, std, bgr, resize, classes, size, output, chosen, binaryData, metadata, target);
  }
}

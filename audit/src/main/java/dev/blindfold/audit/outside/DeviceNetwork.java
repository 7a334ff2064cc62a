package dev.blindfold.audit.outside;

import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Preprocessing;
import java.util.function.Function;

/**
 * A network that a device runs, and whose output it sends.
 *
 * @param multiplyAdds of one run
 * @param run from one preprocessed input to the output, whose first axis may be a batch of 1
 */
public record DeviceNetwork(
    String name,
    String checksum,
    Preprocessing preprocessing,
    long multiplyAdds,
    Function<float[], TensorData> run) {}

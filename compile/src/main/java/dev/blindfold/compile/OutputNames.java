package dev.blindfold.compile;

import dev.blindfold.compile.metadata.Hints;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.model.ModelTask;
import java.util.List;
import java.util.stream.IntStream;

/** An imported network's task and names: as the user says, else as its files do. */
record OutputNames(ImportOptions options, Hints hints) {
  OutputReading reading(TracedGraph graph) {
    // The files describe the network's own output, and the user may have chosen a value inside it.
    ModelTask task =
        options.task() != null || options.output() != null
            ? options.task()
            : hints.task.use().orElse(null);
    int names =
        options.classes().isEmpty()
            ? hints.names.peek().map(List::size).orElse(options.binaryData() ? 2 : 0)
            : options.classes().size();
    return new OutputReading(graph, task, names);
  }

  List<String> of(OutputReading reading) {
    int count = reading.names();
    String outputs = count + " " + reading.kind().task();
    if (!options.classes().isEmpty()) {
      if (options.classes().size() != count) {
        throw new BadInputException(
            "the model has " + outputs + ", but " + options.classes().size() + " names were given");
      }
      return options.classes();
    }
    int offered = hints.names.peek().map(List::size).orElse(0);
    if (offered == count) {
      return hints.names.use().orElseThrow();
    }
    if (offered > 0) {
      hints.remark(
          "The model's files give "
              + offered
              + " names for its "
              + outputs
              + ", so they are not used");
    }
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }
}

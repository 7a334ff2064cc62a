package dev.blindfold.device;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.blindfold.client.Prediction;
import dev.blindfold.core.Json;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.SerializationFeature;

/** Prints answers as they come, so that any number of them takes no memory. */
interface AnswerWriter extends AutoCloseable {
  void write(String input, Prediction answer);

  /** Ends the output well, even after a failure. */
  @Override
  default void close() {}

  static AnswerWriter text(PrintWriter out, int top) {
    return (input, answer) -> {
      StringBuilder line = new StringBuilder(Text.safe(input));
      for (Prediction.Candidate one : answer.top(top)) {
        line.append('\t')
            .append(Text.safe(one.label()))
            .append('\t')
            .append(Text.percent(one.confidence()));
      }
      out.write(line + System.lineSeparator());
    };
  }

  /** The second class is under label_2 and confidence_2, and so on. */
  static AnswerWriter csv(PrintWriter out, int top) {
    List<String> names = new ArrayList<>(List.of("label", "confidence"));
    for (int rank = 2; rank <= top; rank++) {
      names.addAll(List.of("label_" + rank, "confidence_" + rank));
    }
    CsvWriter csv = csv(out, names.stream());
    return (input, answer) -> {
      List<String> cells = new ArrayList<>(List.of(inert(input)));
      for (Prediction.Candidate one : answer.top(top)) {
        cells.add(inert(one.label()));
        cells.add(String.format(Locale.ROOT, "%.6f", one.confidence()));
      }
      csv.writeRecord(cells);
    };
  }

  /** The labels that apply, the likeliest first. */
  static AnswerWriter labelsText(PrintWriter out) {
    return (input, answer) -> {
      if (answer.labels().isEmpty()) {
        out.write(Text.safe(input) + "\t(no label)" + System.lineSeparator());
      } else {
        text(out, answer.labels().size()).write(input, answer);
      }
    };
  }

  /** The labels that apply, between semicolons, and then every label's probability. */
  static AnswerWriter labelsCsv(PrintWriter out, List<String> names) {
    CsvWriter csv = csv(out, Stream.concat(Stream.of("labels"), names.stream()));
    return (input, answer) ->
        csv.writeRecord(
            Stream.concat(
                    Stream.of(inert(input), inert(String.join(";", answer.labels()))),
                    numbers(answer.probabilities()))
                .toList());
  }

  static AnswerWriter valuesText(PrintWriter out) {
    return (input, answer) ->
        out.write(
            numbers(answer.values())
                .collect(Collectors.joining(" ", Text.safe(input) + "\t", System.lineSeparator())));
  }

  /**
   * Values that have only numbers for names are under value_0 and so on, or a lone one under value.
   */
  static AnswerWriter valuesCsv(PrintWriter out, List<String> names) {
    CsvWriter csv =
        csv(
            out,
            names.equals(List.of("0"))
                ? Stream.of("value")
                : names.stream().map(name -> name.matches("\\d+") ? "value_" + name : name));
    return (input, answer) ->
        csv.writeRecord(Stream.concat(Stream.of(inert(input)), numbers(answer.values())).toList());
  }

  private static CsvWriter csv(PrintWriter out, Stream<String> columns) {
    return CsvWriter.builder()
        .bufferSize(0)
        .build(out)
        .writeRecord(Stream.concat(Stream.of("input"), columns.map(AnswerWriter::inert)).toList());
  }

  private static Stream<String> numbers(float[] values) {
    return IntStream.range(0, values.length).mapToObj(i -> Float.toString(values[i]));
  }

  static AnswerWriter json(PrintWriter out, @Nullable Integer top) {
    JsonGenerator json =
        Json.MAPPER
            .writerWithDefaultPrettyPrinter()
            .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .createGenerator(out);
    json.writeStartArray();
    return new AnswerWriter() {
      @Override
      public void write(String input, Prediction answer) {
        json.writeStartObject();
        json.writeStringProperty("input", input);
        switch (answer.task()) {
          case CLASSES -> {
            json.writeStringProperty("label", answer.label());
            json.writeNumberProperty("confidence", answer.confidence());
          }
          case LABELS -> {
            json.writePOJOProperty("labels", answer.labels());
            json.writePOJOProperty("probabilities", answer.probabilities());
          }
          case VALUES -> json.writePOJOProperty("values", answer.values());
        }
        if (top != null) {
          json.writeArrayPropertyStart("top");
          for (Prediction.Candidate one : answer.top(top)) {
            json.writeStartObject();
            json.writeStringProperty("label", one.label());
            json.writeNumberProperty("confidence", one.confidence());
            json.writeEndObject();
          }
          json.writeEndArray();
        }
        json.writeEndObject();
      }

      @Override
      public void close() {
        json.writeEndArray();
        json.close();
        out.println();
      }
    };
  }

  /** A spreadsheet runs a cell that starts like a formula, unless an apostrophe is in front. */
  private static String inert(String name) {
    String text = Text.safe(name);
    return text.matches("(?s)\\s*[-=+@].*") && !text.matches("[-+]?\\d+(\\.\\d+)?")
        ? "'" + text
        : text;
  }
}

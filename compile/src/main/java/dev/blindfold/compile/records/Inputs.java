package dev.blindfold.compile.records;

import static java.util.Objects.requireNonNull;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.blindfold.compile.onnx.OnnxFile;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.Columns;
import dev.blindfold.core.table.Feature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A graph's inputs as the columns of a record. */
final class Inputs {
  private static final int MAX_COLUMNS = 1 << 20;

  private final Map<String, Block> blocks = new LinkedHashMap<>();
  private final List<Integer> types = new ArrayList<>();
  private final boolean named;

  /** The columns that a model reads, and what it makes of them. */
  record Layout(Columns columns, List<Feature> features) {}

  /** Columns have names only if each is an input of its own. */
  Inputs(List<ValueInfoProto> inputs) {
    for (ValueInfoProto input : inputs) {
      int[] declared = Protos.shapeOf(input);
      boolean batched = declared.length > 1 || inputs.size() > 1;
      int[] shape = declared.clone();
      if (batched && shape.length > 0) {
        shape[0] = 1;
      }
      if (shape.length == 0 || Arrays.stream(shape).anyMatch(length -> length < 0)) {
        throw OnnxFile.refusal(
            "its input "
                + input.getName()
                + " "
                + Arrays.toString(declared)
                + " leaves the number of columns open; export it with that fixed");
      }
      BadInputException.requireRange(
          "the number of the model's columns",
          (double) types.size() + Shapes.size(shape),
          1,
          MAX_COLUMNS);
      int type = input.getType().getTensorType().getElemType();
      List<Cell> cells = new ArrayList<>();
      for (int i = Shapes.size(shape); i > 0; i--) {
        cells.add(
            type == TensorProto.DataType.STRING_VALUE
                ? new Cell.Word(types.size(), word -> word, List.of(), false)
                : new Cell.Numeric(types.size(), Feature.of(0)));
        types.add(type);
      }
      blocks.put(input.getName(), new Block(shape, cells));
    }
    named = inputs.size() > 1 && inputs.size() == types.size();
  }

  static List<ValueInfoProto> of(GraphProto graph) {
    Set<String> constants =
        graph.getInitializerList().stream().map(TensorProto::getName).collect(Collectors.toSet());
    return graph.getInputList().stream()
        .filter(input -> !constants.contains(input.getName()))
        .toList();
  }

  Map<String, Block> blocks() {
    return blocks;
  }

  boolean isWhole(int column) {
    return types.get(column) == TensorProto.DataType.INT64_VALUE
        || types.get(column) == TensorProto.DataType.INT32_VALUE;
  }

  /** For an estimator that reads these cells, and may have a use of its own for NaN. */
  Layout layout(List<Cell> cells, boolean takesMissing) {
    Map<Integer, List<Cell>> uses = cells.stream().collect(Collectors.groupingBy(Cell::column));
    List<String> names = List.copyOf(blocks.keySet());
    List<Column> columns = new ArrayList<>();
    Map<Integer, Function<Cell, Feature>> makers = new HashMap<>();
    makers.put(
        Cell.NO_COLUMN,
        _ -> {
          throw OnnxFile.refusal("it joins constants to the record's columns");
        });
    int next = 0;
    for (int i = 0; i < types.size(); i++) {
      List<Cell> own = uses.getOrDefault(i, List.of());
      if (own.isEmpty() && named) {
        continue;
      }
      Column column = column(named ? names.get(i) : Integer.toString(i + 1), i, own, takesMissing);
      int first = next;
      makers.put(
          i,
          cell ->
              switch (cell) {
                case Cell.Numeric number -> number.steps().from(first);
                case Cell.Word word -> lookUp(word, (Column.Words) column, first);
              });
      columns.add(column);
      next += column.size();
    }
    return new Layout(
        Columns.of(columns),
        cells.stream().map(cell -> requireNonNull(makers.get(cell.column())).apply(cell)).toList());
  }

  private Column column(String name, int position, List<Cell> uses, boolean takesMissing) {
    List<Cell.Word> encoded =
        uses.stream().filter(Cell.Word.class::isInstance).map(Cell.Word.class::cast).toList();
    if (encoded.isEmpty() && types.get(position) != TensorProto.DataType.STRING_VALUE) {
      return new Column.Raw(
          name,
          position,
          takesMissing
              || uses.stream()
                  .allMatch(cell -> !Float.isNaN(((Cell.Numeric) cell).steps().finish(Float.NaN))));
    }
    if (encoded.size() < uses.size()) {
      throw OnnxFile.refusal(
          "it uses column " + name + " both as a number and as a category; give it two columns");
    }
    List<String> words =
        encoded.stream().map(Cell.Word::words).distinct().flatMap(List::stream).distinct().toList();
    return Column.Words.exact(
        name,
        position,
        words.isEmpty() ? List.of("") : words,
        encoded.stream().anyMatch(Cell.Word::closed));
  }

  /**
   * What a word that the model does not know gives, plus the difference that the row's word makes.
   */
  private static Feature lookUp(Cell.Word cell, Column.Words column, int first) {
    float other =
        column.others() == Column.Words.Others.NONE ? 0 : number(cell, Cell.OTHER, column);
    int[] places =
        IntStream.range(0, column.size())
            .filter(i -> number(cell, column.words().get(i), column) != other)
            .toArray();
    float[] weights = new float[Math.max(1, places.length)];
    for (int i = 0; i < places.length; i++) {
      weights[i] = number(cell, column.words().get(places[i]), column) - other;
    }
    return new Feature(
        Arrays.stream(Arrays.copyOf(places, weights.length)).map(place -> first + place).toArray(),
        weights,
        Float.NaN,
        Float.NaN,
        0,
        1,
        other);
  }

  private static float number(Cell.Word cell, String word, Column column) {
    if (cell.value().apply(word) instanceof Double number && Float.isFinite(number.floatValue())) {
      return number.floatValue();
    }
    throw OnnxFile.refusal(
        "it does not turn every word in column "
            + column.name()
            + " into a number by a one-hot or an ordinal encoder");
  }
}

package dev.blindfold.compile.records;

import dev.blindfold.core.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A tensor of cells, for one record. */
record Block(int[] shape, List<Cell> cells) {
  boolean isConstant() {
    return cells.stream().allMatch(cell -> cell.column() == Cell.NO_COLUMN);
  }

  /** What a constant holds at one place. */
  Object value(int at) {
    return ((Cell.Word) cells.get(at)).value().apply(Cell.OTHER);
  }

  int[] ints() {
    return IntStream.range(0, cells.size())
        .map(at -> value(at) instanceof Double number ? number.intValue() : 0)
        .toArray();
  }

  Block with(IntFunction<Cell> cell) {
    return new Block(shape, IntStream.range(0, cells.size()).mapToObj(cell).toList());
  }

  /** As ONNX's {@code Reshape}, where 0 keeps a length and -1 takes what is left. */
  Optional<Block> reshaped(int... wanted) {
    int[] lengths =
        IntStream.range(0, wanted.length)
            .map(axis -> wanted[axis] == 0 && axis < shape.length ? shape[axis] : wanted[axis])
            .toArray();
    double known =
        Arrays.stream(lengths)
            .filter(length -> length != -1)
            .asDoubleStream()
            .reduce(1, (a, b) -> a * b);
    Arrays.setAll(
        lengths, axis -> lengths[axis] == -1 ? (int) (cells.size() / known) : lengths[axis]);
    return Arrays.stream(lengths).allMatch(length -> length > 0 && length <= cells.size())
            && Shapes.size(lengths) == cells.size()
        ? Optional.of(new Block(lengths, cells))
        : Optional.empty();
  }

  int axis(int given) {
    return Math.floorMod(given, shape.length);
  }

  /** These places along an axis; a negative one counts from the end. */
  Optional<Block> picked(int axis, int[] places) {
    int length = shape[axis];
    if (places.length == 0
        || Arrays.stream(places).anyMatch(place -> place < -length || place >= length)) {
      return Optional.empty();
    }
    int run = run(axis) / length;
    List<Cell> picked = new ArrayList<>();
    for (int from = 0; from < cells.size(); from += run(axis)) {
      for (int place : places) {
        int start = from + Math.floorMod(place, length) * run;
        picked.addAll(cells.subList(start, start + run));
      }
    }
    return Optional.of(new Block(stretched(axis, places.length), picked));
  }

  static Optional<Block> joined(List<Block> blocks, int axis) {
    Block first = blocks.getFirst();
    if (!blocks.stream()
        .allMatch(block ->
            block.shape.length == first.shape.length
                && Arrays.equals(block.stretched(axis, 1), first.stretched(axis, 1)))) {
      return Optional.empty();
    }
    List<Cell> joined = new ArrayList<>();
    for (int part = 0; part < first.cells.size() / first.run(axis); part++) {
      for (Block block : blocks) {
        joined.addAll(block.cells.subList(part * block.run(axis), (part + 1) * block.run(axis)));
      }
    }
    return Optional.of(
        new Block(
            first.stretched(axis, blocks.stream().mapToInt(block -> block.shape[axis]).sum()),
            joined));
  }

  /** Whether another has one element, or one for each place along this one's last axis. */
  boolean takes(Block other) {
    return other.shape.length <= shape.length
        && (other.cells.size() == 1
            || (other.cells.size() == other.width() && other.width() == width()));
  }

  int width() {
    return shape.length == 0 ? 1 : shape[shape.length - 1];
  }

  private int run(int axis) {
    return Shapes.size(Arrays.copyOfRange(shape, axis, shape.length));
  }

  private int[] stretched(int axis, int length) {
    int[] result = shape.clone();
    result[axis] = length;
    return result;
  }
}

package dev.blindfold.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.table.Cells;
import dev.blindfold.core.table.Row;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rows as bytes, which are also what their fingerprints hash. Cells are kept in order of name, and
 * words in one spelling, so saving a table another way changes no fingerprint and no split.
 */
final class RowPacking {
  private final List<String> numbers;
  private final List<String> words;
  private final boolean exact;

  /** With {@code exact}, words keep their spelling, as an imported model needs. */
  RowPacking(Set<String> features, Set<String> words, boolean exact) {
    this.numbers = features.stream().filter(name -> !words.contains(name)).sorted().toList();
    this.words = words.stream().sorted().toList();
    this.exact = exact;
  }

  byte[] pack(Row row) {
    List<byte[]> texts =
        words.stream()
            .map(row::word)
            .map(word -> (exact ? word : Cells.category(word)).getBytes(UTF_8))
            .toList();
    ByteBuffer out =
        ByteBuffer.allocate(
            Double.BYTES * numbers.size()
                + texts.stream().mapToInt(text -> Integer.BYTES + text.length).sum());
    numbers.forEach(name -> out.putDouble(row.number(name)));
    texts.forEach(text -> out.putInt(text.length).put(text));
    return out.array();
  }

  Row unpack(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    Map<String, Double> values = HashMap.newHashMap(numbers.size());
    numbers.forEach(name -> values.put(name, in.getDouble()));
    Map<String, String> texts = HashMap.newHashMap(words.size());
    for (String name : words) {
      byte[] text = new byte[in.getInt()];
      in.get(text);
      texts.put(name, new String(text, UTF_8));
    }
    return new Row(values, texts);
  }
}

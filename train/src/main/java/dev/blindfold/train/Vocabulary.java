package dev.blindfold.train;

import static java.util.Objects.requireNonNull;

import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.Row;
import dev.blindfold.data.Example;
import dev.blindfold.data.TableLayout;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses the words that a model knows in each column. Every device gets them, so a word is listed
 * only if several rows have it, and the list's order says nothing of how many.
 */
final class Vocabulary {

  /** The fewest rows that must share a word, in a small table and in any other. */
  private static final int FEWEST = 3;

  private static final int ENOUGH = 5;

  private static final int MOST_WORDS = 256;

  /** A table with fewer different rows than this may simply have few combinations of its words. */
  private static final int FEW_COMBINATIONS = 100;

  private Vocabulary() {}

  /** By the name of each column of words. */
  static Map<String, Column> fit(TableLayout table, List<Example> rows) {
    if (table.words().isEmpty()) {
      return Map.of();
    }
    // Copies of a row may be one person's.
    Set<Long> seen = new HashSet<>();
    List<Example> different = rows.stream().filter(row -> seen.add(row.fingerprint())).toList();
    List<Example> people =
        different.size() < Math.min(FEW_COMBINATIONS, rows.size() / 2) ? rows : different;
    Map<String, Map<String, Integer>> counts = new HashMap<>();
    for (Example example : people) {
      ((Row) example.input())
          .words()
          .forEach((name, word) ->
              counts.computeIfAbsent(name, _ -> new HashMap<>()).merge(word, 1, Integer::sum));
    }
    int least = Math.clamp(people.size() / 40, FEWEST, ENOUGH);
    Map<String, Column> columns = new HashMap<>();
    table
        .words()
        .forEach((name, others) -> {
          List<String> words =
              requireNonNull(counts.get(name)).entrySet().stream()
                  .filter(word -> word.getValue() >= least)
                  .sorted(
                      Map.Entry.<String, Integer>comparingByValue()
                          .reversed()
                          .thenComparing(Map.Entry::getKey))
                  .limit(MOST_WORDS)
                  .map(Map.Entry::getKey)
                  .sorted()
                  .toList();
          columns.put(
              name,
              new Column.Words(
                  name,
                  requireNonNull(table.features().get(name)),
                  words.isEmpty() ? List.of("") : words,
                  false,
                  others));
        });
    return columns;
  }
}

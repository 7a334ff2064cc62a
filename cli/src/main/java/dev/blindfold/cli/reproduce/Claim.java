package dev.blindfold.cli.reproduce;

import java.util.List;

/**
 * A paper's claim, beside our measurement of it.
 *
 * @param table the name of the table that has the measurement
 */
record Claim(
    String paper, String statement, String table, String quoted, String measured, String verdict) {
  static final List<String> HEADER = List.of("Paper", "Claim", "Its figure", "Ours", "Holds");

  List<String> toCells() {
    String link = "[%s](#%s)".formatted(statement, table.replace(".", ""));
    return List.of(paper, link, quoted, measured, verdict);
  }
}

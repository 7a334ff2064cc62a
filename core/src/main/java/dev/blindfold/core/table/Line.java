package dev.blindfold.core.table;

import java.util.List;

/** A file's record that is not blank, and the line on which it starts. */
public record Line(long number, List<String> cells) {
  /** A line's last cells are empty if they are left out. */
  public String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  long filled() {
    return cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  /** Spreadsheets pad lines with empty cells. */
  int width() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }

  /** Its place, never its contents. */
  @Override
  public String toString() {
    return "row " + number;
  }
}

package dev.blindfold.data;

import dev.blindfold.core.table.Column;
import java.util.Map;

/**
 * Where a table's columns were in its file, counted from 0.
 *
 * @param features by name
 * @param words the features that are not numbers, and what they may hold beside their usual words
 * @param notation the file's separator and decimal mark, if it has one
 */
public record TableLayout(
    Map<String, Integer> features,
    Map<String, Column.Words.Others> words,
    String label,
    int labelPosition,
    int width,
    String notation) {}

package dev.blindfold.data;

import dev.blindfold.core.table.Columns;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of a table's columns to read. Each is given by name, or by number from 1.
 *
 * @param label null to take the model's, or else the one column of words or one with a usual name
 * @param keep features, although they look like ids or free text
 * @param model the columns of a model that is to be scored, or null to take all others as features
 */
public record TableOptions(
    @Nullable String label, List<String> ignore, List<String> keep, @Nullable Columns model) {
  public static final TableOptions NONE = new TableOptions(null, List.of(), List.of(), null);
}

package dev.blindfold.audit;

import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.core.table.Columns;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * For a model of tables, how much of each column's variance, once scaled, the best attack explains.
 */
final class ColumnRecovery {
  private ColumnRecovery() {}

  static AuditResult.Table table(Columns columns, List<Finding> attacks) {
    Optional<Finding> best =
        Finding.strongest(
            attacks.stream().filter(attack -> attack.goal() == Finding.Goal.IMAGE).toList());
    List<String> names = columns.inputNames();
    Map<String, double[]> rows = new LinkedHashMap<>();
    best.ifPresent(attack ->
        IntStream.range(0, names.size())
            // Most columns have no empty cell, so the input that marks one has no variance.
            .filter(i -> !names.get(i).endsWith(": empty"))
            .forEach(i -> rows.put(names.get(i), new double[] {attack.explained()[i]})));
    return new AuditResult.Table(
        "How well each column is recovered"
            + best.map(attack -> ": " + attack.heading()).orElse(""),
        List.of("Share of its variance explained (1 is exact)"),
        rows);
  }
}

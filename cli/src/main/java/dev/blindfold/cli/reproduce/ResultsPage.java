package dev.blindfold.cli.reproduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.SafeFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes the Markdown page of every measured table, and its plots. */
public final class ResultsPage {
  public static final String FILE = "README.md";

  private static final String INTRODUCTION =
      """
      # The papers, measured again

      `blindfold reproduce` builds this page and its plots from the measurements in `records/`. \
      Each figure is on the test split and from one seed, unless its table says otherwise. \
      A paper's own figure stands in parentheses.

      """;

  private ResultsPage() {}

  static void write(Path directory, List<Claim> claims, List<ResultTable> tables) {
    StringBuilder page = new StringBuilder(INTRODUCTION);
    if (!claims.isEmpty()) {
      page.append(
              ResultTable.formatTable(Claim.HEADER, claims.stream().map(Claim::toCells).toList()))
          .append('\n');
    }
    String unmeasured = describeUnmeasured(tables);
    if (!unmeasured.isEmpty()) {
      page.append("Not measured ").append(unmeasured).append("\n\n");
    }
    for (ResultTable table : tables) {
      if (table.findMeasuredRows().isEmpty()) {
        continue;
      }
      page.append(table.markdown()).append('\n');
      Plot plot = table.plot();
      if (plot != null) {
        String file = table.name() + ".svg";
        SafeFiles.replace(directory.resolve(file), SvgChart.render(plot).getBytes(UTF_8));
        page.append("![").append(table.title()).append("](").append(file).append(")\n\n");
      }
    }
    SafeFiles.replace(directory.resolve(FILE), (page.toString().strip() + "\n").getBytes(UTF_8));
  }

  /** Returns one sentence for each paper with a gap. A table's name starts with its paper's. */
  private static String describeUnmeasured(List<ResultTable> tables) {
    Map<String, Set<String>> byPaper = new LinkedHashMap<>();
    for (ResultTable table : tables) {
      for (String item : table.findUnmeasured()) {
        byPaper
            .computeIfAbsent(table.name().split("-", 2)[0], _ -> new LinkedHashSet<>())
            .add(item);
      }
    }
    return byPaper.entrySet().stream()
        .map(entry -> "for " + entry.getKey() + ": " + String.join("; ", entry.getValue()) + ".")
        .collect(Collectors.joining(" And "));
  }
}

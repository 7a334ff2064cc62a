package dev.blindfold.cli.reproduce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Json;
import dev.blindfold.core.SafeFiles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Every table that can be reproduced, by name, and the files that hold them. */
public final class Experiments {
  private static final Map<String, BiFunction<String, Lab, ResultTable>> ALL =
      new LinkedHashMap<>();

  static {
    ALL.put("csps-figure-2", Capacity::table);
    register("csps-table-1", CspsTables::new, CspsTables::accuracy);
    register("csps-figure-4", CspsTables::new, CspsTables::votes);
    register("csps-table-2", CspsTables::new, CspsTables::time);
    register("csps-table-3", CspsTables::new, CspsTables::shares);
    register("csps-table-4", CspsTables::new, CspsTables::clustering);
    register("csps-table-5", CspsTables::new, CspsTables::adversary);
    register("csps-table-6", CspsTables::new, CspsTables::boundImages);
    register("csps-figure-6", CspsTables::new, CspsTables::pooled);
    register("csps-table-8", CspsTables::new, CspsTables::ablations);
    register("split-figure-4.3", SplitTables::new, SplitTables::dataShares);
    register("split-figure-5.3", SplitTables::new, SplitTables::fixedNoise);
    register("split-figure-7.8", SplitTables::new, SplitTables::learnedNoise);
    register("split-figure-9.1", SplitTables::new, SplitTables::channelOrders);
    register("split-figure-9.2", SplitTables::new, SplitTables::secondCut);
    register("split-figure-9.3", SplitTables::new, SplitTables::gradients);
    register("hdc-figure-3", HdcTables::new, HdcTables::hashing);
    register("hdc-breastmnist", HdcTables::new, HdcTables::breastMnist);
    register("hdc-figure-6", HdcTables::new, HdcTables::keys);
  }

  private Experiments() {}

  private static <T> void register(
      String name, Function<Lab, T> paper, BiFunction<T, String, ResultTable> table) {
    ALL.put(name, (_, lab) -> table.apply(paper.apply(lab), name));
  }

  public static List<String> names() {
    return List.copyOf(ALL.keySet());
  }

  /**
   * The names that {@code text} stands for: one table, a paper's, or all. A CSPS table needs no
   * prefix.
   */
  public static List<String> select(String text) {
    String plain = text.toLowerCase(Locale.ROOT).replace("-", "");
    List<String> found =
        names().stream()
            .filter(name ->
                plain.equals("all")
                    || name.startsWith(plain + "-")
                    || List.of(plain, "csps" + plain).contains(name.replace("-", "")))
            .toList();
    if (found.isEmpty()) {
      throw new BadInputException(
          "there is no table "
              + text
              + "; give all, csps, split, hdc, or one of "
              + String.join(", ", names()));
    }
    return found;
  }

  /** Measures a table, and writes its JSON. */
  public static ResultTable run(String name, Lab lab) {
    ResultTable table = createTable(name, lab);
    SafeFiles.replace(
        lab.folder().resolve(name + ".json"), (Json.write(table) + "\n").getBytes(UTF_8));
    return table;
  }

  /** Writes the page and its plots from all of the lab's records, and measures nothing. */
  public static void writePage(Lab lab) {
    Lab records = lab.withoutData();
    ResultsPage.write(
        lab.folder(),
        Claims.evaluateAll(records),
        names().stream().map(name -> createTable(name, records)).toList());
  }

  private static ResultTable createTable(String name, Lab lab) {
    return requireNonNull(ALL.get(name)).apply(name, lab);
  }
}

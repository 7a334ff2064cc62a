package dev.blindfold.data;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.Columns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFormatTest {
  private static final int ROWS = 60;

  @TempDir Path folder;

  private Dataset read(String header, IntFunction<String> row, TableOptions options)
      throws IOException {
    return Dataset.read(
        Files.write(
            folder.resolve("t.csv"),
            Stream.concat(Stream.of(header), IntStream.range(0, ROWS).mapToObj(row)).toList()),
        options);
  }

  private Dataset labelled(String labels) throws IOException {
    String[] each = labels.split("/", -1);
    return read("x,label", i -> i + ".5," + each[i % each.length], TableOptions.NONE);
  }

  private static TableLayout layout(Dataset data) {
    return requireNonNull(data.table());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1990,2000,label|a|b|",
        "700,650.5,fruit|a|b|",
        "0,1,2|a|b|",
        "20,10,target|0|1|",
        "0,1,2|0|1|3",
        "5,-3,ill|0|1|ill"
      })
  void aHeaderOfNumbersIsNoRecord(String header, String one, String other, @Nullable String label)
      throws IOException {
    Dataset data =
        read(
            header,
            i -> i + ".5,7.25," + (i % 2 == 0 ? one : other),
            new TableOptions(label, List.of(), List.of(), null));
    assertThat(data.classes()).containsExactly(one, other);
    assertThat(data.train()).hasSize(ROWS);
    assertThat(layout(data).features()).containsOnlyKeys(Arrays.copyOf(header.split(","), 2));
  }

  @Test
  void aFirstRecordIsNoHeaderAndADoubtfulOneIsRefused() throws IOException {
    IntFunction<String> row = i -> i + ".5,1,2," + (i < 59 ? "other" : "target");
    assertThat(read("1,2,3,target", row, TableOptions.NONE).train()).hasSize(ROWS + 1);
    assertThatThrownBy(() -> read("5.1,3.5,4,rare", row, TableOptions.NONE))
        .hasMessageContainingAll("row 1", "a header or a record");
  }

  @ParameterizedTest
  @CsvSource({
    "yes/no/yes/Yes/NO/no,no/yes",
    "not ill/Not_ill/ill/not  ill,ill/not ill",
    "Y/N/Y/N/y,N/Y",
    "ill/well/ill/ill./**ill**/ill<br>/ｉｌｌ/i\u200bll,ill/well",
    "A/A*/B,A/A*/B",
    "1/0/1.0/+1/00/0,0/1",
    "AA/Aa/aa,AA/Aa/aa",
    "250.1/250.10,250.1/250.10"
  })
  void spellingsOfOneLabelAreOneClass(String labels, String classes) throws IOException {
    Dataset data = labelled(labels);
    assertThat(data.classes()).containsExactly(classes.split("/"));
    assertThat(data.notices().isEmpty()).isEqualTo(labels.equals(classes));
  }

  @ParameterizedTest
  @CsvSource({"a/b/c/A,one class or two", "EU/SA/NA,missing label or name a class"})
  void aDoubtfulLabelIsRefused(String labels, String message) {
    assertThatThrownBy(() -> labelled(labels)).hasMessageContainingAll("column label", message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "NA", "?", "NaN"})
  void aRowWithNoLabelIsLeftOutWithANotice(String mark) throws IOException {
    Dataset data = labelled("yes/no/" + mark);
    assertThat(data.classes()).containsExactly("no", "yes");
    assertThat(data.train()).hasSize(40);
    assertThat(data.notices()).singleElement().asString().contains("20 row(s)", "row 4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cell|1.5//NA/?/./2|numbers",
        "cell|True/FALSE//1|numbers",
        "cell|red/Red/green//NA|words",
        "cell|0/1/2/3+|words",
        "cell|none/none/mild|words",
        "cell|36 months/60 months|words",
        "cell|/NA|is empty",
        "cell|remark # of many|few rows share",
        "cell|#/#/PC #|few rows share",
        "cell|2024-01-# 10:00|few rows share",
        "surname|Smith/Jones|name people",
        "patient|ann/bob/cy|name people"
      })
  void eachKindOfColumnIsReadOrLeftOutWithANotice(String name, String cells, String kind)
      throws IOException {
    Dataset data = withColumn(name, cells);
    boolean read = kind.equals("numbers") || kind.equals("words");
    assertThat(layout(data).features().containsKey(name)).isEqualTo(read);
    assertThat(layout(data).words().containsKey(name)).isEqualTo(kind.equals("words"));
    assertThat(data.notices())
        .hasSize(read && !cells.contains("//") ? 0 : 1)
        .allMatch(line -> line.contains(read ? "Empty cells" : kind));
  }

  @ParameterizedTest
  @CsvSource({
    "$#,unit or a sign",
    "# kg,unit or a sign",
    "#%/#,column cell",
    "#.5/#.25/n.d.,not a number",
    "#/TRUE,not a number"
  })
  void numbersAreNeverTakenForWords(String cells, String message) {
    assertThatThrownBy(() -> withColumn("cell", cells)).hasMessageContaining(message);
  }

  /** The cells come in turn, with a number that differs in each row in place of #. */
  private Dataset withColumn(String name, String cells) throws IOException {
    String[] each = cells.split("/", -1);
    return read(
        "x," + name + ",label",
        i ->
            i
                + ".5,"
                + each[i % each.length].replace("#", Integer.toString(7 * i))
                + (i < 30 ? ",well" : ",ill"),
        TableOptions.NONE);
  }

  @Test
  void aTableOfWordsKeepsItsFirstRecordAndItsChecksumInAnySpelling() throws IOException {
    TableOptions third = new TableOptions("3", List.of(), List.of(), null);
    Dataset plain = read("red,,ill", i -> i % 2 == 0 ? "red,big,ill" : "pale blue,,well", third);
    Dataset other = read("Red;NA;ill", i -> i % 2 == 0 ? "RED;big;ill" : "pale_blue;?;well", third);
    assertThat(plain.train()).hasSize(ROWS + 1);
    assertThat(other.sha256()).isEqualTo(plain.sha256());
  }

  private static Stream<Arguments> columns() {
    record Kind(String name, boolean id, IntFunction<Object> cell) {}
    return Stream.of(
            new Kind("PatientID", true, i -> i * 7919 % 1009),
            new Kind("subject", true, i -> i / 3),
            new Kind("uuid", true, i -> "u" + i),
            new Kind("n", true, i -> i + 1),
            new Kind("akte", true, i -> 500 + i * 7 % ROWS),
            new Kind("ticket", true, i -> 88_000_000 + 17 * i),
            new Kind("konto", true, i -> "\"7,100," + (100 + i) + "\""),
            new Kind("ward_id", false, i -> i % 4),
            new Kind("index", false, i -> i + ".37"),
            new Kind("acid", false, i -> i * 7919 % 1009),
            new Kind("age", false, i -> 20 + i),
            new Kind("grams", false, i -> 100 + 25 * i))
        .map(kind -> Arguments.of(kind.name, kind.id, kind.cell));
  }

  @ParameterizedTest
  @MethodSource("columns")
  void anIdIsLeftOutWithANotice(String name, boolean id, IntFunction<Object> cell)
      throws IOException {
    Dataset data =
        read(
            "x," + name + ",state",
            i -> i + ".5," + cell.apply(i) + (i < 30 ? ",well" : ",ill"),
            TableOptions.NONE);
    assertThat(layout(data).features().keySet()).isEqualTo(id ? Set.of("x") : Set.of("x", name));
    assertThat(data.notices()).hasSize(id ? 1 : 0).allMatch(line -> line.contains(name));
  }

  @Test
  void scoringJoinsTheSpellingsThatTrainingDid() throws IOException {
    Dataset trained = labelled("yes/yes/no/Yes/no./no");
    Columns model =
        new Columns(
            List.of(new Column.Compressed("x", 0, "", Column.Affine.NONE, Column.Affine.NONE)),
            "label",
            1,
            2);
    TableOptions scoring = new TableOptions(null, List.of(), List.of(), model);
    assertThat(Dataset.read(folder.resolve("t.csv"), scoring).sha256()).isEqualTo(trained.sha256());
    assertThat(
            Partition.forScoring(
                    read("x,label", i -> i + ",yes.", scoring), trained.classes(), List.of())
                .test())
        .hasSize(ROWS)
        .allMatch(example -> example.label() == 1);
  }

  @Test
  void anIdCanBeKept() throws IOException {
    TableOptions keep = new TableOptions(null, List.of(), List.of("id"), null);
    assertThat(layout(read("id,state", i -> i + (i < 30 ? ",well" : ",ill"), keep)).features())
        .containsOnlyKeys("id");
  }
}

package dev.blindfold.core.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.core.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFileTest {
  private static final String CLEAN = "size,weight,kind\n1.5,2000,cat\n-0.25,3e2,dog\n";
  private static final List<Row> ROWS =
      List.of(
          new Row(Map.of("size", 1.5, "weight", 2000.0)),
          new Row(Map.of("size", -0.25, "weight", 300.0)));
  private static final Columns MODEL =
      new Columns(List.of(column("size", 0, ""), column("weight", 1, "")), "kind", 2, 3);

  @TempDir Path folder;

  private static Column column(String name, int position, String notation) {
    return new Column.Compressed(name, position, notation, Column.Affine.NONE, Column.Affine.NONE);
  }

  private List<Row> rows(String text) throws IOException {
    return rows(text.getBytes(UTF_8), MODEL);
  }

  private List<Row> rows(byte[] text, Columns model) throws IOException {
    List<Row> rows = new ArrayList<>();
    ColumnMatch.of(Files.write(folder.resolve("pets.csv"), text), model)
        .rows()
        .forEach((_, row) -> rows.add(row));
    return rows;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CLEAN,
        "\uFEFFsize,weight,kind\r\n1.5,2000,cat\r\n\r\n,,\r\n-0.25,3e2,dog",
        "size;weight;kind\n1,5;2.000;cat\n-0,25;300;dog\n",
        "Pets, as weighed\n\nsize;weight;kind\n1,5;2000;cat\n-,25;300;dog\n",
        "Pets,,\n" + CLEAN,
        "sep=,\n" + CLEAN,
        "kind\t Weight \tsize\ncat\t2000\t1.5\ndog\t300\t-.25\n",
        "\"size\",\"weight\",\n\"1.5\",\"2,000\",\n\"-0.25\",\"300\",\n",
        ",size,weight\n0,1.5,2000\n1,-0.25,300\n",
        "1.5,2000,cat\n-0.25,300,dog\n",
        "size|weight\n1.5|2 000\n\u22120.25|300\n",
        "size, \"weight\" ,note\n1.5, \"2'000\",\"1 High St,\nLeeds\"\n-0.25,300,5\" tall\n",
        "size,weight,tags\n1.5,2000,a;b\nsize,weight,tags\n-0.25,300,c;d\n",
        "Pets, 2024\nweighed, twice\nsize;weight\n1,5;2000\n-0,25;300\n",
        "1,5;2000\n-0,25;300\n",
        "   1.5   2000  cat\n  -0.25   300  dog  \n",
        "size   weight  kind\n 1,5     2000  \"house cat\"\n-0,25     300  dog\n",
        "\"size\" \"weight\" \"kind\"\n\"1\" 1.5 2000 \"cat\"\n\"2\" -0.25 300 NA\n",
        "\"size\",\"weight\"\n\"7\",1.5,2000\n\"3\",-0.25,300\n",
        "size\tweight\nTom\t1.5\t2000\nRex\t-0.25\t300\n",
        "   size  weight\n0  1.50    2000\n1 -0.25     300\n",
        "size , weight\n1.5 , 2000\n-0.25 , 300\n"
      })
  void aFileAsPeopleSaveItReadsLikeTheCleanOne(String text) throws IOException {
    assertThat(rows(text)).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "size,weight/1,2//3/5,6|row 4, column weight: the row ends",
        "size,weight/1,2/tall,4|row 3, column size: \"tall\" is not a number",
        "size,weight/1,TRUE/2,850|row 2, column weight",
        "size,weight/1,1e999|row 2, column weight",
        "size;weight/1,234;2|thousands separator",
        "size;weight/1,5;2,5/1.5;2|row 3, column size",
        "size;weight/1;850/2;1.040|row 3, column weight: \"1.040\" may have",
        "size\tweight/1\t850/2\t1.040|row 3, column weight: \"1.040\" may have",
        "size,weight,note/1,2,a/3,4,\"5 inch/5,6,b|row 3: a quote",
        "size,weight,note/1,2,\"5 inch/3,4,a/5,6,\"7 inch|row 2: a quote",
        "size,weight,note/1,2,a/3,4,\"5 inch/5,6,b/7,8,7 inch\"/9,1,c|row 3: a quote",
        "note;size;weight/\";1,5;2/\";3,5;4/a;5,5;6|row 2: a quote",
        "size;weight/0,5;850/2;1,040|row 3, column weight: \"1,040\" may have",
        "size,mass/1,2|lacks the model's column weight",
        "size,size,weight/1,2,3|2 columns called size",
        "size,weight/1,2/1,5,2/3,4|row 3: 3 cells for 2 columns",
        "1,2,3,4/5,6,7,8|cannot be matched by name",
        "size weight kind/1 2 cat/3 dog/5 6 cat|row 3: 2 cells for 3 columns",
        "size,weight/1,5,2/2,5,3|row 2: 3 cells for 2 columns",
        "id,size,weight/a,1,2/b,3,4/Total,4,6|row 4, column id: this looks like a spreadsheet's"
            + " total",
        "size,weight|no rows",
        "/|no table"
      })
  void aBadCellIsNamedByRowAndColumn(String lines, String message) {
    assertThatThrownBy(() -> rows(lines.replace('/', '\n')))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("pets.csv", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ";,|size;weight/1;1.040|1040",
        ";,|size;weight/1;1,040|1.04",
        ";.|size;weight/1;1.040|1.04",
        ";,|size;weight/0.5;1.040|1.04",
        ",.|size,weight/1,\"1,040\"|1040",
        "''|size,weight/1,1.040|1.04",
        ",.|size;weight/1;1.040|",
        ";,|size,weight/1,1.040|"
      })
  void aNumberThatCouldBeEitherFollowsTheTrainingFileOrIsRefused(
      String notation, String lines, @Nullable Double weight) throws IOException {
    Columns model =
        new Columns(
            List.of(column("size", 0, notation), column("weight", 1, notation)), "kind", 2, 3);
    byte[] text = lines.replace('/', '\n').getBytes(UTF_8);
    if (weight == null) {
      assertThatThrownBy(() -> rows(text, model)).hasMessageContaining("thousands separator");
    } else {
      assertThat(rows(text, model).getFirst().values()).containsEntry("weight", weight);
    }
  }

  @Test
  void emptyCellsAndTruthAreNumbers() throws IOException {
    assertThat(rows("size,weight\n,TRUE\nNA,false\n2,?\n"))
        .extracting(row -> List.of(row.number("size"), row.number("weight")))
        .containsExactly(
            List.of(Double.NaN, 1.0), List.of(Double.NaN, 0.0), List.of(2.0, Double.NaN));
    assertThat(rows("1.5,\n")).containsExactly(new Row(Map.of("size", 1.5, "weight", Double.NaN)));
  }

  @Test
  void aLastCellThatMayBeEmptyOrPaddingIsRefused() {
    Columns afterId =
        new Columns(List.of(column("size", 1, ""), column("weight", 2, "")), "kind", 3, 4);
    assertThatThrownBy(() -> rows("7,1.5,\n".getBytes(UTF_8), afterId))
        .hasMessageContaining("end in a separator");
  }

  @Test
  void columnsWithoutNamesMatchByPlaceAndALineOfKnownWordsIsARecord() throws IOException {
    Columns model =
        Columns.of(
            List.of(
                Column.Words.exact("1", 0, List.of("cat", "dog"), true),
                Column.Words.exact("2", 1, List.of("big", "small"), true)));
    for (String text :
        List.of("cat,big\ndog,small\n", ",label,kind,size\n0,a,cat,big\n1,b,dog,small\n")) {
      assertThat(rows(text.getBytes(UTF_8), model))
          .map(model::scaled)
          .containsExactly(new float[] {1, 0, 1, 0}, new float[] {0, 1, 0, 1});
    }
    assertThatThrownBy(() -> rows("id,kind,size\n1,cat,big\n".getBytes(UTF_8), model))
        .hasMessageContaining("the model takes 2");
  }

  @Test
  void spacesAndSemicolonsWithinWordsAreNoSeparators() throws IOException {
    Columns model =
        Columns.of(List.of(Column.Words.exact("age", 0, List.of("0 - 17 years"), false)));
    assertThat(rows("age,note\n0 - 17 years,a;b\n0 - 17 years,c\n".getBytes(UTF_8), model))
        .map(row -> row.word("age"))
        .containsExactly("0 - 17 years", "0 - 17 years");
  }

  @Test
  void namesThatAreNumbersAreStillAHeader() throws IOException {
    Columns model =
        new Columns(List.of(column("400", 0, ""), column("410.5", 1, "")), "kind", 2, 3);
    assertThat(rows("410,5;400,0\n1;2\n".getBytes(UTF_8), model))
        .containsExactly(new Row(Map.of("410.5", 1.0, "400", 2.0)));
  }

  @Test
  void utf16IsReadAndOtherEncodingsAreRefused() throws IOException {
    assertThat(rows(CLEAN.getBytes(UTF_16), MODEL)).isEqualTo(ROWS);
    assertThatThrownBy(() -> rows(CLEAN.replace("kind", "espèce").getBytes(ISO_8859_1), MODEL))
        .hasMessageContaining("UTF-8");
  }
}

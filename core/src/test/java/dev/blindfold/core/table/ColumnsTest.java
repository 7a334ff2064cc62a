package dev.blindfold.core.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.core.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnsTest {
  private static final Columns TRAINED =
      new Columns(
          List.of(
              new Column.Compressed("age", 1, "", new Column.Affine(40, 0.1), Column.Affine.NONE),
              new Column.Words(
                  "gene",
                  0,
                  List.of("", "AA", "Aa", "M", "not known"),
                  false,
                  Column.Words.Others.WORDS)),
          "label",
          2,
          3);

  private static final Columns IMPORTED =
      Columns.of(
          List.of(
              new Column.Raw("age", 0, true),
              Column.Words.exact("ward", 1, List.of("2", "East", "True"), false)));

  @ParameterizedTest
  @CsvSource({"'',0", "NA,0", "AA,1", "Aa,2", "aa,-1", "m,3", "Not_Known,4", "new,-1"})
  void aTrainedModelKnowsAWordInAnySpellingThatIsNotAnotherWord(String word, int place) {
    Row row = Row.of(Map.of("age", 50, "gene", word));
    float[] expected = {1, 0, 0, 0, 0, 0, 0};
    if (place >= 0) {
      expected[2 + place] = 1;
    }
    assertThat(TRAINED.scaled(row)).containsExactly(expected);
    assertThat(TRAINED.unknown(row)).isEqualTo(place < 0 ? List.of("gene") : List.of());
  }

  @Test
  void anEmptyNumberIsMarked() {
    Map<String, @Nullable Object> cells = new HashMap<>(Map.of("gene", "M"));
    cells.put("age", null);
    assertThat(TRAINED.scaled(Row.of(cells))).containsExactly(0, 1, 0, 0, 0, 1, 0);
    assertThat(TRAINED.unknown(Row.of(cells))).containsExactly("age");
  }

  @Test
  void anImportedModelGetsItsNumbersAndWordsAsTheyAre() {
    assertThat(IMPORTED.scaled(Row.of(Map.of("age", 1e9, "ward", "east"))))
        .containsExactly(1e9f, 0, 0, 0);
    assertThat(IMPORTED.scaled(Row.of(Map.of("age", true, "ward", true))))
        .containsExactly(1, 0, 0, 1);
    assertThat(IMPORTED.scaled(new Numbers(new float[] {Float.NaN, 2})))
        .containsExactly(Float.NaN, 1, 0, 0);
  }

  @Test
  void aCellThatTheModelCannotTakeIsNamed() {
    assertThatThrownBy(() -> TRAINED.scaled(Row.of(Map.of("Age", 50, "gene", "M"))))
        .hasMessageContaining("no column age");
    assertThatThrownBy(() -> TRAINED.scaled(Row.of(Map.of("age", "old", "gene", "M"))))
        .hasMessageContaining("word in column age");
    assertThatThrownBy(() -> TRAINED.scaled(Row.of(Map.of("age", 50, "gene", 1))))
        .hasMessageContaining("column gene is a number");
    assertThatThrownBy(() -> IMPORTED.scaled(new Numbers(new float[3])))
        .hasMessageContainingAll("2 columns", "3 numbers");
    assertThatThrownBy(() -> IMPORTED.scaled(Row.of(Map.of("age", 1e300, "ward", 2))))
        .hasMessageContaining("too large");
    Columns strict =
        Columns.of(
            List.of(new Column.Raw("1", 0, false), Column.Words.exact("2", 1, List.of("7"), true)));
    assertThatThrownBy(() -> strict.scaled(new Numbers(new float[] {Float.NaN, 7})))
        .hasMessageContaining("column 1 is empty");
    assertThatThrownBy(() -> strict.scaled(new Numbers(new float[] {0, 8})))
        .hasMessageContaining("none of the model's words");
  }

  @Test
  void columnsAreStoredAndRowsRecovered() {
    for (Columns columns : List.of(TRAINED, IMPORTED)) {
      assertThat(
              Json.readStrictly(Json.MAPPER.writeValueAsBytes(columns), Columns.class, "columns"))
          .isEqualTo(columns);
    }
    assertThat(TRAINED.unscaled(new double[] {1, 0, 0, 0.1, 0.8, 0, 0}))
        .isEqualTo(Row.of(Map.of("age", 50, "gene", "Aa")));
  }
}

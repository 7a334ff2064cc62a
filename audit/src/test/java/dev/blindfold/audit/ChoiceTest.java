package dev.blindfold.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.attack.GeneralAttacks;
import dev.blindfold.audit.attack.Need;
import dev.blindfold.audit.scheme.SchemeAudit;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Scheme;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChoiceTest {
  private static final Choice ALL = new Choice(List.of(), Effort.FULL);

  private static Choice only(String... texts) {
    return new Choice(List.of(texts), Effort.FULL);
  }

  @ParameterizedTest
  @EnumSource
  void eachAttackHasAnIdOfItsOwnThatChoosesIt(Scheme scheme) {
    List<Attack> attacks = ALL.attacks(Schemes.audit(scheme));

    assertThat(attacks)
        .extracting(Attack::id)
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("[a-z0-9]+(-[a-z0-9]+)*"));
    assertThat(attacks).allMatch(attack -> only(attack.id()).includes(attack));
  }

  @ParameterizedTest
  @EnumSource
  void defaultChoice_includesEveryAttackUnlessBrief(Scheme scheme) {
    SchemeAudit audit = Schemes.audit(scheme);
    for (Effort effort : List.of(Effort.QUICK, Effort.FULL)) {
      Choice choice = new Choice(List.of(), effort);
      assertThat(choice.attacks(audit))
          .containsAll(GeneralAttacks.plainReading())
          .allMatch(choice::includes);
      assertThat(audit.simulations()).allMatch(choice::includes);
      assertThat(choice.hasNeed(audit, Need.CHOSEN_QUERIES)).isTrue();
      assertThat(choice.isBriefDefault()).isFalse();
    }
  }

  @Test
  void anIdIsMatchedWholeAndATitleInPart() {
    List<Attack> attacks = ALL.attacks(Schemes.audit(Scheme.SPLIT));

    assertThat(attacks).filteredOn(only("srgan-a3")::includes).hasSize(1);
    assertThat(attacks).filteredOn(only("a3")::includes).hasSize(5);
  }

  @Test
  void aTypoIsRefusedEvenBesideARealAttack() {
    List<SchemeAudit> schemes = List.of(Schemes.audit(Scheme.HDC), Schemes.audit(Scheme.SPLIT));

    only("cosine", "gradients").requireEachKnown(schemes);
    assertThatThrownBy(() -> only("cosine", "gradeints").requireEachKnown(schemes))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("gradeints", "largest-cosine");
  }
}

package dev.blindfold.audit.hdc;

import dev.blindfold.audit.attack.Attack;
import java.util.List;

/** The attacks that only PP-HDC invites. Its item memories are public, so none needs a query. */
public final class HdcAttacks {
  private HdcAttacks() {}

  public static List<Attack> all() {
    return List.of(new LargestCosine(), new PapersDecoder(), new KeyedDecoder());
  }
}

package dev.blindfold.audit.attack;

import java.util.List;
import java.util.function.UnaryOperator;

/** The attacks that every scheme faces. */
public final class GeneralAttacks {
  private GeneralAttacks() {}

  public static List<Attack> all() {
    return List.of(
        new LabelAttack(View.RECEIVED),
        new LabelAttack(View.COMPUTED),
        new DecoderAttack(true),
        new DecoderAttack(false),
        new LinkAttack("linking", "Linking by what the server receives", UnaryOperator.identity()),
        new SubtractionAttack(),
        new TimingAttack(),
        new ClusterAttack(View.RECEIVED),
        new ClusterAttack(View.COMPUTED),
        new LabelAttack(View.LATER));
  }

  /** The least that reads both the label and the input from a view that hides nothing. */
  public static List<Attack> plainReading() {
    return List.of(new LabelAttack(View.RECEIVED), new DecoderAttack(true));
  }
}

package dev.blindfold.audit.csps;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.LinkAttack;
import dev.blindfold.audit.attack.Need;
import dev.blindfold.client.internal.csps.Binding;
import dev.blindfold.client.internal.csps.CspsPlan;
import java.util.List;
import java.util.stream.Stream;

/** The attacks that only CSPS invites. */
public final class CspsAttacks {
  private CspsAttacks() {}

  public static List<Attack> all() {
    return Stream.of(
            new MagnitudeAttack(),
            new LinkAttack("linking-magnitudes", "Linking by Fourier magnitudes", Magnitudes::of),
            new FrechetSearch(),
            new SecretPredictor())
        .<Attack>map(OnConvolution::new)
        .toList();
  }

  /** An ablation may bind in another way, which keeps no magnitudes and has other secrets. */
  private record OnConvolution(Attack attack) implements Attack {
    @Override
    public String id() {
      return attack.id();
    }

    @Override
    public String title() {
      return attack.title();
    }

    @Override
    public List<Need> needs() {
      return attack.needs();
    }

    @Override
    public boolean learnsAnyLabel() {
      return attack.learnsAnyLabel();
    }

    @Override
    public boolean applies(Knowledge known) {
      return CspsPlan.read(known.model()).binding() == Binding.Kind.HRR_2D;
    }

    @Override
    public List<Guess> run(Knowledge known, Evidence victim) {
      return attack.run(known, victim);
    }
  }
}

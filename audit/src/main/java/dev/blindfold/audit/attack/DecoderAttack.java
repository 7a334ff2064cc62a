package dev.blindfold.audit.attack;

import java.util.ArrayList;
import java.util.List;

/** A trained map from what the server receives back to the image, alone and on pooled queries. */
public record DecoderAttack(boolean linear) implements Attack {
  @Override
  public String id() {
    return linear ? "linear-decoder" : "convolutional-decoder";
  }

  @Override
  public String title() {
    return linear ? "Linear decoder" : "Convolutional decoder";
  }

  @Override
  public List<Need> needs() {
    return List.of(Need.INPUTS);
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Signal rehearsed = known.rehearsal().queries().signal(View.RECEIVED);
    Learner.Trained decoder =
        linear
            ? Ridge.fit(rehearsed, known.images())
            : new Learner(known, 30_000).decoder(Nets.decoder(known.images().shape()), rehearsed);
    List<Guess> guesses =
        new ArrayList<>(
            List.of(
                new Guess.Images(
                    title(),
                    decoder.budget(),
                    decoder.apply(victim.queries().signal(View.RECEIVED)),
                    false)));
    for (int count : victim.pools()) {
      guesses.add(
          new Guess.Images(
              "pooled-" + count,
              title() + ", " + count + " queries pooled",
              decoder.budget(),
              decoder.apply(Signal.mean(victim.pool(View.RECEIVED, count))),
              false));
    }
    return guesses;
  }
}

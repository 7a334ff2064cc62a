package dev.blindfold.audit.attack;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.bytedeco.pytorch.Tensor;

/**
 * Tells whether two queries have the same input, by the cosine between them.
 *
 * @param features what to compare, given what the server received
 */
public record LinkAttack(String id, String title, UnaryOperator<Signal> features)
    implements Attack {
  @Override
  public List<Need> needs() {
    return List.of(Need.CHOSEN_QUERIES);
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    UnaryOperator<Tensor> standardise =
        features
            .apply(known.rehearsal().queries().signal(View.RECEIVED).first(2_000))
            .flat()
            .standardiser();
    Signal partners =
        features.apply(victim.partners().signal(View.RECEIVED)).flat().map(standardise);
    Signal queries =
        features
            .apply(victim.queries().signal(View.RECEIVED).first(partners.size()))
            .flat()
            .map(standardise);
    return List.of(
        new Guess.Links(
            title,
            "one cosine for each pair",
            IntStream.range(0, partners.size())
                .mapToDouble(i -> cosine(queries.row(i), partners.row(i)))
                .toArray()));
  }

  private static double cosine(float[] a, float[] b) {
    return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b) + Double.MIN_NORMAL);
  }

  private static double dot(float[] a, float[] b) {
    return IntStream.range(0, a.length).mapToDouble(i -> (double) a[i] * b[i]).sum();
  }
}

package dev.blindfold.audit.attack;

import dev.blindfold.audit.cluster.Clusterer;
import dev.blindfold.audit.cluster.Points;
import dev.blindfold.audit.cluster.Umap;
import dev.blindfold.train.net.Torch;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Groups the victim's queries without any labels, knowing only how many classes there are. */
public record ClusterAttack(View view) implements Attack {
  private static final int DIMENSIONS = 50;

  @Override
  public String id() {
    return "clustering-" + view.id();
  }

  @Override
  public String title() {
    return "Clustering " + view;
  }

  @Override
  public boolean applies(Knowledge known) {
    return known.sees(view);
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    double[][] points = points(victim.queries().signal(view), known.effort());
    int groups = Math.min(known.classes(), points.length - 1);
    String budget =
        String.format(
            Locale.ROOT, "%,d queries in %d principal components", points.length, points[0].length);
    List<Guess> guesses = new ArrayList<>();
    for (Clusterer method : Clusterer.values()) {
      guesses.add(
          new Guess.Clusters(
              method.name().toLowerCase(Locale.ROOT).replace('_', '-'),
              method + " on " + view,
              budget,
              method.cluster(points, groups, known.seed())));
    }
    guesses.add(new Guess.Layout("UMAP of " + view, budget, Umap.layout(points, known.seed())));
    return guesses;
  }

  /** The leading principal components of as many queries as the effort allows. */
  public static double[][] points(Signal signal, Effort effort) {
    int count = Math.min(effort == Effort.FULL ? 3_000 : 1_000, (1 << 25) / signal.length());
    return Torch.inference(
        () -> Points.principalComponents(signal.flat().first(count).tensor(), DIMENSIONS));
  }
}

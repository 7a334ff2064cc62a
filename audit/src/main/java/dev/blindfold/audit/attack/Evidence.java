package dev.blindfold.audit.attack;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Everything recorded from one device. Query i of each part is about input i, but for the partners;
 * all parts but the first may stop early.
 *
 * @param repeats further queries of the same inputs
 * @param partners queries of which some, in an unknown pattern, repeat input i and the others do
 *     not
 * @param blanks queries of an input that the attacker knows, a black image
 * @param gaps the logarithm of the device's time before each round, with one input to a query
 */
public record Evidence(
    Traffic queries, List<Traffic> repeats, Traffic partners, Traffic blanks, Signal gaps) {
  /** The numbers of queries that pooling attacks combine. */
  public static final List<Integer> POOLS = List.of(4, 16);

  /** Queries that were recorded elsewhere, and of which nobody chose any. */
  public static Evidence of(Traffic queries) {
    Traffic none = new Traffic(Map.of());
    return new Evidence(queries, List.of(), none, none, Signal.of(new int[] {0}, new float[0][]));
  }

  /** {@link #POOLS}, or none if no input was repeated. */
  public List<Integer> pools() {
    return repeats.isEmpty() ? List.of() : POOLS;
  }

  /** One view of {@code count} queries of each repeated input. */
  public List<Signal> pool(View view, int count) {
    int size = repeats.isEmpty() ? 0 : repeats.getFirst().signal(view).size();
    return Stream.concat(Stream.of(queries), repeats.stream())
        .limit(count)
        .map(traffic -> traffic.signal(view).first(size))
        .toList();
  }
}

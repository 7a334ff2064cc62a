package dev.blindfold.audit.hdc;

import dev.blindfold.client.internal.hdc.Encoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Section VII-B's count for a hash with s = 1, by enumeration in place of Z3: a block of five
 * hashed symbols slides along, and a symbol on which all of its seven-symbol preimages agree is
 * fixed for the blocks that follow.
 *
 * @param meanPerBlock how many preimages a block has, on average
 * @param symbols the plain hypervector as far as it is fixed, and {@link #UNKNOWN} elsewhere
 */
public record Preimages(double meanPerBlock, int[] symbols) {
  public static final int UNKNOWN = 2;

  private static final int BLOCK = 5;
  private static final Map<List<Integer>, List<int[]>> BY_HASH =
      IntStream.range(0, 2187)
          .mapToObj(code ->
              IntStream.iterate(code, rest -> rest / 3)
                  .limit(BLOCK + 2)
                  .map(rest -> rest % 3 - 1)
                  .toArray())
          .collect(Collectors.groupingBy(plain -> block(Encoder.hash(plain, 1), 1)));

  public static Preimages of(int[] hashed) {
    int size = hashed.length;
    int[] symbols = new int[size];
    Arrays.fill(symbols, UNKNOWN);
    symbols[0] = hashed[size - 1];
    symbols[size - 1] = hashed[0];
    long total = 0;
    for (int start = 0; start + BLOCK + 2 <= size; start++) {
      int[] seen = new int[BLOCK + 2];
      for (int[] candidate : BY_HASH.getOrDefault(block(hashed, start + 1), List.of())) {
        if (fits(candidate, symbols, start)) {
          total++;
          for (int i = 0; i < seen.length; i++) {
            seen[i] |= 1 << (candidate[i] + 1);
          }
        }
      }
      for (int i = 0; i < seen.length; i++) {
        if (Integer.bitCount(seen[i]) == 1) {
          symbols[start + i] = Integer.numberOfTrailingZeros(seen[i]) - 1;
        }
      }
    }
    return new Preimages((double) total / (size - BLOCK - 1), symbols);
  }

  public long fixed() {
    return Arrays.stream(symbols).filter(symbol -> symbol != UNKNOWN).count();
  }

  private static boolean fits(int[] candidate, int[] symbols, int start) {
    for (int i = 0; i < candidate.length; i++) {
      if (symbols[start + i] != UNKNOWN && symbols[start + i] != candidate[i]) {
        return false;
      }
    }
    return true;
  }

  private static List<Integer> block(int[] hashed, int from) {
    return Arrays.stream(hashed, from, from + BLOCK).boxed().toList();
  }
}

package dev.blindfold.client;

/**
 * What a classifier has done since it was opened. Bytes are those of HTTP for a server reached that
 * way, and the tensors' own otherwise.
 *
 * @param rounds requests sent; a batch shares its rounds
 * @param stockPads inputs whose pad came from the stock
 */
public record Statistics(long inputs, long rounds, long bytesUp, long bytesDown, long stockPads) {
  /** What happened after {@code earlier} was taken. */
  public Statistics since(Statistics earlier) {
    return new Statistics(
        inputs - earlier.inputs,
        rounds - earlier.rounds,
        bytesUp - earlier.bytesUp,
        bytesDown - earlier.bytesDown,
        stockPads - earlier.stockPads);
  }
}

package dev.blindfold.client;

/**
 * Which pads a classifier spends at a server. A server inside the process always gets throwaway
 * ones.
 */
public enum PadUse {
  /** Those in stock; when there are none, it makes them on the spot and says so. */
  STOCK_FIRST,
  /**
   * Those in stock; when there are too few, it sends nothing and raises {@link PadStockException}.
   */
  STOCK_ONLY,
  /** Only pads made on the spot. It never touches the stock. */
  ON_THE_SPOT
}

package dev.blindfold.client;

import dev.blindfold.client.internal.ServerFault;
import dev.blindfold.client.internal.StockFault;
import java.util.function.Supplier;

/** Turns the faults of the internal packages into the API's exceptions. */
final class Faults {
  private Faults() {}

  static <T> T translated(Supplier<T> work) {
    try {
      return work.get();
    } catch (ServerFault e) {
      throw new ServerException(String.valueOf(e.getMessage()), e);
    } catch (StockFault e) {
      throw new PadStockException(String.valueOf(e.getMessage()), e);
    }
  }

  static void run(Runnable work) {
    translated(() -> {
      work.run();
      return true;
    });
  }
}

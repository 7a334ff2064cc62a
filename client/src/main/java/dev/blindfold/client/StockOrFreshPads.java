package dev.blindfold.client;

import dev.blindfold.client.internal.pad.Pad;
import dev.blindfold.client.internal.pad.PadSource;
import dev.blindfold.client.internal.stock.ClaimedPads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A classifier's pads: from the stock, and failing that as its {@link PadUse} says. */
final class StockOrFreshPads implements PadSource, AutoCloseable {
  private final ClaimedPads stock;
  private final @Nullable PadSource onTheSpot;
  private final Consumer<String> notices;
  private final Meter meter;
  private final AtomicBoolean noticed = new AtomicBoolean();
  private volatile Runnable afterTaking = () -> {};

  /** Without {@code onTheSpot}, an empty stock is an error. */
  StockOrFreshPads(
      ClaimedPads stock, @Nullable PadSource onTheSpot, Consumer<String> notices, Meter meter) {
    this.stock = stock;
    this.onTheSpot = onTheSpot;
    this.notices = notices;
    this.meter = meter;
  }

  void afterTaking(Runnable listener) {
    afterTaking = listener;
  }

  /** The pads that this classifier could spend. */
  long available() {
    return stock.available();
  }

  @Override
  public List<Pad> take(int count) {
    List<Pad> pads = new ArrayList<>(stock.take(onTheSpot == null ? count : 0, count));
    afterTaking.run();
    meter.stockPads(pads.size());
    if (pads.size() == count) {
      noticed.set(false);
      return pads;
    }
    if (onTheSpot == null) {
      throw new PadStockException(
          "too few pads are in stock, and making them on the spot is turned off; add some with"
              + " blindfold pads");
    }
    if (!noticed.getAndSet(true)) {
      notices.accept(
          "No pads are in stock, so they are made on the spot, which costs this device more than"
              + " running the model itself. See blindfold pads.");
    }
    try {
      pads.addAll(onTheSpot.take(count - pads.size()));
    } catch (RuntimeException e) {
      pads.forEach(Pad::release);
      throw e;
    }
    return pads;
  }

  @Override
  public void close() {
    stock.close();
  }
}

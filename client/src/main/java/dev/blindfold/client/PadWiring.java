package dev.blindfold.client;

import dev.blindfold.client.internal.Protocol;
import dev.blindfold.client.internal.pad.PadMaker;
import dev.blindfold.client.internal.pad.PadPlan;
import dev.blindfold.client.internal.pad.PadProtocol;
import dev.blindfold.client.internal.pad.PadSource;
import dev.blindfold.client.internal.pad.Step;
import dev.blindfold.client.internal.stock.ClaimedPads;
import dev.blindfold.core.Backend;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.Progress;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.UserFolders;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Gives the pad protocol its pads: from the stock, from a refill or made on the spot. */
final class PadWiring {
  private PadWiring() {}

  static Protocol open(Session session) {
    ClientSettings settings = session.settings();
    PadPlan plan = PadPlan.read(session.folder());
    boolean sends = !plan.layers().isEmpty();
    boolean stocked =
        sends && !settings.isEmbedded() && settings.pads().use() != PadUse.ON_THE_SPOT;
    boolean makesPads = sends && !(stocked && settings.pads().use() == PadUse.STOCK_ONLY);
    boolean refillsHere =
        stocked && settings.pads().refill() > 0 && settings.pads().provider() == null;
    boolean hasFragments = plan.steps().stream().anyMatch(Step.Fragment.class::isInstance);
    Graphs device = makesPads || refillsHere || hasFragments ? session.device() : new NoGraphs();
    Backend server = sends ? session.server() : session.noServer();
    PadSource onTheSpot = new PadMaker(plan, device);
    return new PadProtocol(
        session.folder(), device, server, stocked ? fromStock(session, onTheSpot) : onTheSpot);
  }

  /** Stands in for the runtime, which a device that runs no graph need not have. */
  private static final class NoGraphs implements Graphs {
    @Override
    public void load(String graph) {
      throw new IllegalStateException(graph);
    }

    @Override
    public List<TensorData> run(String graph, List<TensorData> inputs) {
      throw new IllegalStateException(graph);
    }

    @Override
    public void close() {}
  }

  private static PadSource fromStock(Session session, PadSource onTheSpot) {
    ClientSettings.Pads pads = session.settings().pads();
    Endpoint server = session.settings().server();
    Consumer<String> notices = session.settings().notices();
    PadStock stock =
        new PadStock(
            session.folder(),
            Objects.requireNonNullElseGet(pads.stateFolder(), UserFolders::state),
            Progress.SILENT,
            notices);
    ClaimedPads claimed = new ClaimedPads(stock.store(), server == null ? null : server.hostIds());
    if (pads.refill() > 0
        ? !claimed.maySpend(PadStock.hostIds(pads.provider()))
        : claimed.hasOnlyUnspendablePads()) {
      throw new BadInputException(
          "nothing was sent, because the pads come from "
              + (server == null
                  ? "a provider, and a transport of your own might lead to it"
                  : "the provider at " + server + ", which knows their masks")
              + "; a pad is never spent at the provider that made it");
    }
    StockOrFreshPads source =
        new StockOrFreshPads(
            claimed, pads.use() == PadUse.STOCK_ONLY ? null : onTheSpot, notices, session.meter());
    session.onClose(source::close);
    Refill refill =
        pads.refill() > 0
            ? new Refill(stock, source, pads.refill(), pads.provider(), notices)
            : null;
    PadWait wait = new PadWait(source, refill);
    session.onAwaitPads(wait::require);
    if (refill != null) {
      session.onClose(refill::close);
      if (pads.use() == PadUse.STOCK_ONLY) {
        wait.forFirst(session.settings().timeout());
      }
    }
    return source;
  }
}

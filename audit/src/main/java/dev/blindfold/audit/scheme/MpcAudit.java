package dev.blindfold.audit.scheme;

import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.View;
import dev.blindfold.audit.attack.Words;
import dev.blindfold.audit.truth.Controls;
import dev.blindfold.audit.truth.Device;
import dev.blindfold.audit.truth.Judge;
import dev.blindfold.audit.truth.Observer;
import dev.blindfold.client.internal.Protocol;
import dev.blindfold.client.internal.mpc.MpcProtocol;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.runtime.mpc.EmbeddedRoles;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Each of the three roles faces the general attacks alone. Two together are the control, and must
 * read everything.
 */
public final class MpcAudit implements SchemeAudit {
  private record Watcher(
      String name, boolean isControl, IntFunction<Map<View, Words>> seen, RoleView timed)
      implements Observer {
    @Override
    public Map<View, Words> views(int item) {
      return seen.apply(item);
    }

    @Override
    public long[] gapNanos() {
      return timed.gapNanos();
    }
  }

  private record Roles(
      Protocol protocol, EmbeddedRoles roles, List<RoleView> views, List<Observer> observers)
      implements Device {
    @Override
    public int maxBatch() {
      return Math.min(protocol.maxBatch(), roles.maxBatch());
    }

    @Override
    public float[][] query(float[][] inputs) {
      views.forEach(view -> view.start(inputs.length));
      return protocol.classify(inputs);
    }

    @Override
    public void close() {
      roles.close();
    }
  }

  @Override
  public Device device(ClientFolder model, Graphs device, Graphs server) {
    RoleView leader = new RoleView(model);
    RoleView follower = new RoleView(model);
    RoleView dealer = new RoleView(model);
    EmbeddedRoles roles = new EmbeddedRoles(model.serverHalf()::graph, leader, follower, dealer);
    return new Roles(
        new MpcProtocol(model, roles.followerName(), roles),
        roles,
        List.of(leader, follower, dealer),
        List.of(
            new Watcher("the leader", false, leader::seen, leader),
            new Watcher("the follower", false, follower::seen, follower),
            new Watcher("the dealer", false, dealer::seen, dealer),
            new Watcher(
                "the leader and the follower together",
                true,
                item -> leader.joined(follower, item),
                leader)));
  }

  @Override
  public double recordedBytes(ClientManifest model) {
    return 2.0 * model.graph(GraphSpec.PROGRAM).input().bytes() + 8.0 * RoleView.MAX_WORDS;
  }

  @Override
  public Guess.Labels deviceAlone(Judge judge) {
    return Controls.modelAnswers(
        judge, DEVICE_ALONE, "the device holds no weights; this is the whole model, run locally");
  }
}

package dev.blindfold.audit.scheme;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.audit.Audits;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.View;
import dev.blindfold.audit.attack.Words;
import dev.blindfold.audit.report.page.Pages;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.result.Gate;
import dev.blindfold.audit.truth.Controls;
import dev.blindfold.audit.truth.Device;
import dev.blindfold.audit.truth.Judge;
import dev.blindfold.audit.truth.Observer;
import dev.blindfold.client.internal.Protocol;
import dev.blindfold.client.internal.pad.PadMaker;
import dev.blindfold.client.internal.pad.PadPlan;
import dev.blindfold.client.internal.pad.PadProtocol;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.model.ClientFolder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Audits of the pad model, watched in ways that no deployed scheme is. */
class ObserversIT {

  /** The pad model's server under another name. */
  private record Role(String name, boolean isControl, Device device) implements Observer {
    @Override
    public Map<View, Words> views(int item) {
      return device.observers().getFirst().views(item);
    }

    @Override
    public long[] gapNanos() {
      return device.observers().getFirst().gapNanos();
    }
  }

  private record Roles(List<Role> roles) implements Device {
    @Override
    public List<Observer> observers() {
      return List.copyOf(roles);
    }

    @Override
    public int maxBatch() {
      return roles.getFirst().device().maxBatch();
    }

    @Override
    public float[][] query(float[][] inputs) {
      return roles.stream().map(role -> role.device().query(inputs)).toList().getFirst();
    }
  }

  private interface Watched extends SchemeAudit {
    @Override
    Device device(ClientFolder model, Graphs device, Graphs server);

    @Override
    default Guess.Labels deviceAlone(Judge judge) {
      return Controls.largerClass(judge, DEVICE_ALONE, "none");
    }
  }

  private static AuditResult audit(String attack, Watched scheme) {
    return Audits.of(Audits.model(Scheme.PAD), scheme, attack);
  }

  private static AuditResult roles(boolean followerIsMasked, boolean controlIsMasked) {
    return audit(
        "linear-decoder",
        (model, device, server) -> {
          Function<Boolean, Device> view =
              masked ->
                  new PadAudit(fresh -> masked ? fresh : Audits.unmasked())
                      .device(model, device, server);
          return new Roles(
              List.of(
                  new Role("the leader", false, view.apply(true)),
                  new Role("the follower", false, view.apply(followerIsMasked)),
                  new Role("both together", true, view.apply(controlIsMasked))));
        });
  }

  @Test
  void aControlReadsEverythingAndIsNoLeak() {
    AuditResult result = roles(true, false);

    assertThat(result.controlObservers())
        .allMatch(result::succeeds)
        .extracting(Finding::goal)
        .containsExactly(Finding.Goal.LABEL, Finding.Goal.IMAGE);
    assertThat(result.attacks())
        .extracting(Finding::observer)
        .containsOnly("the leader", "the follower");
    assertThat(result.leaks()).isFalse();
    assertThat(result.doubts()).containsExactly("only some attacks were run");
    assertThat(result.leaksIfKnown()).isNull();
    assertThat(result.cameToNothing()).isFalse();
    assertThat(new String(Pages.report(List.of(result), Gate.NONE), UTF_8))
        .contains("Linear decoder, as the leader", "Linear decoder, as both together");
  }

  @Test
  void theVerdictNamesWhoLearnsAndAGateNamesAControlThatFails() {
    AuditResult result = roles(false, true);

    assertThat(result.verdict())
        .startsWith("This model leaks. The follower can rebuild")
        .doesNotContain("leader");
    assertThat(new Gate(1.0, null).failures(result))
        .filteredOn(failure -> failure.contains("as both together"))
        .hasSize(2);
  }

  @Test
  void aDeviceThatIsSlowerOnOneClassGivesItAway() {
    AuditResult result =
        Audits.runAtQuickEffort(
            Audits.model(Scheme.PAD),
            (Watched)
                (model, device, server) ->
                    new ServerObserver(
                        server,
                        wire -> {
                          PadMaker pads = new PadMaker(PadPlan.read(model), device);
                          return slowOnTheFirstClass(new PadProtocol(model, device, wire, pads));
                        }),
            "timing");

    assertThat(result.attacks())
        .singleElement()
        .matches(result::succeeds)
        .extracting(Finding::id)
        .isEqualTo("timing");
  }

  private static Protocol slowOnTheFirstClass(Protocol device) {
    return new Protocol() {
      @Override
      public int maxBatch() {
        return device.maxBatch();
      }

      @Override
      public float[][] classify(float[][] inputs) {
        // Only that class has ink at the right end of row 3.
        if (inputs[0][3 * 12 + 8] > inputs[0][0]) {
          LockSupport.parkNanos(10_000_000);
        }
        return device.classify(inputs);
      }
    };
  }
}

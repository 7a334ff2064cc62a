package dev.blindfold.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdmissionTest {
  private static final int MB = 1 << 20;
  private static final Duration SECOND = Duration.ofSeconds(1);

  private long now;
  private final List<String> evicted = new ArrayList<>();
  private final Admission admission =
      new Admission(64 * MB, Duration.ofSeconds(60), Runnable::run, () -> now);

  private Admission.Ticket upload(String name, long bytes) {
    Admission.Ticket ticket = admission.admit();
    ticket.grow(bytes);
    ticket.awaitClient(SECOND, () -> evicted.add(name));
    return ticket;
  }

  private static void assertBusy(Runnable step) {
    assertThatThrownBy(step::run)
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.status).isEqualTo(503));
  }

  @Test
  void largeRequestsLeaveRoomForSmallOnesAndTheReverse() {
    upload("small", 1000);
    Admission.Ticket huge = upload("beyond the capacity", 100 * MB);
    assertBusy(() -> upload("large", MB));
    for (int i = 0; i < 31; i++) {
      upload("small", MB / 4);
    }
    assertBusy(() -> upload("small", MB / 4));
    huge.release();
    upload("large", 56 * MB);
    assertBusy(() -> upload("large", MB));
    assertThat(evicted).isEmpty();
  }

  @Test
  void onlyAClientTooSlowToFinishGivesWay() {
    Admission.Ticket steady = upload("steady", 15 * MB);
    Admission.Ticket trickling = upload("trickling", 14 * MB);
    upload("running", 16 * MB).awaitServer();
    upload("headers", 1000);
    for (int tenth = 0; tenth < 20; tenth++) {
      steady.moved(MB / 16);
      trickling.moved(1);
      now += SECOND.toNanos() / 10;
    }
    assertBusy(() -> upload("too large even then", 30 * MB));
    assertThat(evicted).isEmpty();
    upload("newcomer", 20 * MB);
    assertThat(evicted).containsExactly("trickling");
    assertBusy(() -> trickling.moved(1));
    assertBusy(trickling::awaitServer);
    trickling.release();
    assertThat(admission.bytes()).isEqualTo(51 * MB + 1000);
  }
}

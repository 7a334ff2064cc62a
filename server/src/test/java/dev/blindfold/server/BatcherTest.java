package dev.blindfold.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.TensorSpec;
import dev.blindfold.core.model.GraphSpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatcherTest {
  private static final TensorSpec WORD = new TensorSpec(DataType.INT32, new int[] {1});
  private static final GraphSpec FIRST = new GraphSpec("first", Sha256.of("1"), WORD, WORD);
  private static final GraphSpec SECOND = new GraphSpec("second", Sha256.of("2"), WORD, WORD);

  private final List<String> batches = new ArrayList<>();
  private final Deque<Job> arrivals = new ArrayDeque<>();
  private final Batcher batcher = new Batcher(this::negate, 1, Runnable::run, new Metrics(() -> 0));

  private record Job(GraphSpec graph, TensorData input, boolean isOverdue, List<String> outcome)
      implements Batcher.Job {
    Job(GraphSpec graph, boolean overdue, int... words) {
      this(
          graph, TensorData.ofInts(new int[] {words.length, 1}, words), overdue, new ArrayList<>());
    }

    @Override
    public void succeed(TensorData output) {
      outcome.add(Arrays.toString(output.ints()));
    }

    @Override
    public void fail(Refusal refusal) {
      outcome.add(refusal.status + " " + refusal.getMessage());
    }
  }

  /** The other requests arrive while the first one runs. Thirteen makes the graph fail. */
  private TensorData negate(String graph, TensorData input) {
    while (!arrivals.isEmpty()) {
      batcher.submit(arrivals.remove());
    }
    batches.add(Arrays.toString(input.ints()));
    if (Arrays.stream(input.ints()).anyMatch(word -> word == 13)) {
      throw new BlindfoldException("cannot take 13");
    }
    return TensorData.ofInts(
        input.shape(), Arrays.stream(input.ints()).map(word -> -word).toArray());
  }

  private List<String> outcomes(Job... jobs) {
    arrivals.addAll(List.of(jobs));
    batcher.submit(arrivals.remove());
    return Arrays.stream(jobs).flatMap(job -> job.outcome.stream()).toList();
  }

  @Test
  void waitingRequestsForOneGraphRunTogether() {
    assertThat(
            outcomes(
                new Job(FIRST, false, 1),
                new Job(FIRST, false, 2, 3),
                new Job(SECOND, false, 4),
                new Job(FIRST, true, 5),
                new Job(FIRST, false, 6)))
        .containsExactly("[-1]", "[-2, -3]", "[-4]", "503 the request waited too long", "[-6]");
    assertThat(batches).containsExactly("[1]", "[2, 3, 6]", "[4]");
  }

  @Test
  void oneClientsFailureIsItsOwnAndQuotesNothing() {
    assertThat(
            outcomes(new Job(FIRST, false, 1), new Job(FIRST, false, 13), new Job(FIRST, false, 2)))
        .containsExactly("[-1]", "500 the graph failed on this input", "[-2]");
    assertThat(outcomes(new Job(FIRST, false, 7))).containsExactly("[-7]");
  }

  @Test
  void aBatchStaysWithinTheGraphsLimit() {
    outcomes(
        new Job(FIRST, false, 1),
        new Job(FIRST, false, new int[600]),
        new Job(FIRST, false, new int[600]));
    assertThat(batches).hasSize(3);
  }
}

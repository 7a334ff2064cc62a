package dev.blindfold.runtime.mpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.Json;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.core.mpc.Gate;
import dev.blindfold.testkit.JsonFuzzer;
import dev.blindfold.testkit.SecondRelease;
import dev.blindfold.testkit.TestBudget;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class EmbeddedRolesTest {
  /** A new link starts with trial gates, which an audit would record as part of a query. */
  @Test
  void run_keepsLinkBeyondServersMaxAge() {
    ServerFolder model = ServerFolder.open(SecondRelease.resolve("mpc-mlp"));
    GraphSpec query = findQuery(model);
    List<Gate> dealtGates = new CopyOnWriteArrayList<>();
    Witness dealerObserver =
        new Witness() {
          @Override
          public void gate(Gate gate) {
            dealtGates.add(gate);
          }
        };
    AtomicLong nanoTime = new AtomicLong();
    try (EmbeddedRoles roles =
        new EmbeddedRoles(
            model::graph, Witness.NONE, Witness.NONE, dealerObserver, nanoTime::get)) {
      dealtGates.clear();
      roles.run(GraphSpec.PROGRAM, query.input().zeros(1));
      List<Gate> firstQuery = List.copyOf(dealtGates);
      dealtGates.clear();

      nanoTime.addAndGet(Duration.ofDays(1).toNanos());
      roles.run(GraphSpec.PROGRAM, query.input().zeros(1));

      assertThat(dealtGates).isNotEmpty().isEqualTo(firstQuery);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mpc-smooth", "mpc-residual", "mpc-forest"})
  void load_rejectsMutatedProgram(String name) {
    ServerFolder model = ServerFolder.open(SecondRelease.resolve(name));
    JsonFuzzer.assertRejectsMutations(
        Json.MAPPER.readTree(model.graph(GraphSpec.PROGRAM)),
        28,
        TestBudget.MODEL_FUZZ_ITERATIONS,
        (JsonNode program) -> {
          Function<String, byte[]> files =
              file ->
                  file.equals(GraphSpec.PROGRAM)
                      ? Json.MAPPER.writeValueAsBytes(program)
                      : model.graph(file);
          try (EmbeddedRoles roles = new EmbeddedRoles(files)) {
            roles.run(GraphSpec.PROGRAM, findQuery(model).input().zeros(1));
          }
        });
  }

  private static GraphSpec findQuery(ServerFolder model) {
    return model.graphs().stream()
        .filter(graph -> graph.name().equals(GraphSpec.PROGRAM))
        .findAny()
        .orElseThrow();
  }
}

package dev.blindfold.audit.scheme;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.View;
import dev.blindfold.audit.hdc.HdcAttacks;
import dev.blindfold.audit.hdc.Preimages;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.truth.Controls;
import dev.blindfold.audit.truth.Device;
import dev.blindfold.audit.truth.Judge;
import dev.blindfold.client.internal.hdc.Encoder;
import dev.blindfold.client.internal.hdc.HdcPlan;
import dev.blindfold.client.internal.hdc.HdcProtocol;
import dev.blindfold.core.Argmax;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.train.loop.Batches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** PP-HDC. */
public final class HdcAudit implements SchemeAudit {
  private static final int COUNTED_QUERIES = 20;

  @Override
  public Device device(ClientFolder model, Graphs device, Graphs server) {
    return new ServerObserver(server, wire -> new HdcProtocol(model, wire));
  }

  @Override
  public List<Attack> attacks(Effort effort) {
    return HdcAttacks.all();
  }

  @Override
  public Guess.Labels deviceAlone(Judge judge) {
    return Controls.modelAnswers(
        judge, DEVICE_ALONE, "the device would need only one model's class vectors");
  }

  /** The key of each query, found by encoding its true input under all of them. */
  @Override
  public int[] keys(Knowledge known, Batches victims, Evidence evidence) {
    List<Encoder> encoders = Encoder.all(known.model());
    Signal received = evidence.queries().signal(View.RECEIVED);
    return IntStream.range(0, received.size())
        .parallel()
        .map(i -> {
          float[] sent = received.row(i);
          byte[] input = Encoder.bytes(victims.input(i));
          return IntStream.range(0, encoders.size())
              .filter(key -> {
                byte[] hashed = encoders.get(key).hashed(input);
                return IntStream.range(0, sent.length).allMatch(d -> sent[d] == hashed[d]);
              })
              .findFirst()
              .orElseThrow();
        })
        .toArray();
  }

  /** The PP-HDC paper's figures 6 and 8, and its section VII. */
  @Override
  public List<AuditResult.Table> tables(Judge judge) {
    Knowledge known = judge.known();
    Evidence evidence = judge.recording().evidence();
    HdcPlan plan = HdcPlan.read(known.model());
    int classes = known.classes();
    Signal cosines = evidence.queries().signal(View.COMPUTED);
    Map<String, double[]> matrix = new LinkedHashMap<>();
    Map<String, double[]> one = new LinkedHashMap<>();
    for (int model = 0; model < plan.models(); model++) {
      int first = model * classes;
      IntPredicate right =
          i ->
              Argmax.of(Arrays.copyOfRange(cosines.row(i), first, first + classes))
                  == judge.labels()[i];
      matrix.put(
          "Model " + (model + 1),
          IntStream.range(0, plan.models())
              .mapToDouble(key ->
                  IntStream.range(0, cosines.size())
                      .filter(i -> judge.keys()[i] == key)
                      .map(i -> right.test(i) ? 1 : 0)
                      .average()
                      .orElse(0))
              .toArray());
      one.put(
          "Model " + (model + 1),
          IntStream.range(0, classes).mapToDouble(c -> cosines.row(0)[first + c]).toArray());
    }
    List<String> names = known.model().manifest().classes();
    List<AuditResult.Table> tables =
        new ArrayList<>(
            List.of(
                new AuditResult.Table(
                    "Each model's accuracy under each key",
                    IntStream.rangeClosed(1, plan.models()).mapToObj(key -> "Key " + key).toList(),
                    matrix),
                new AuditResult.Table(
                    "The cosines of one query, of class "
                        + names.get(judge.labels()[0])
                        + " under key "
                        + (judge.keys()[0] + 1),
                    names,
                    one)));
    if (plan.window() == 1) {
      Signal received = evidence.queries().signal(View.RECEIVED).first(COUNTED_QUERIES);
      List<Preimages> counts =
          IntStream.range(0, received.size())
              .parallel()
              .mapToObj(received::row)
              .map(row ->
                  Preimages.of(IntStream.range(0, row.length).map(d -> (int) row[d]).toArray()))
              .toList();
      tables.add(
          new AuditResult.Table(
              "Undoing the hash by enumeration",
              List.of("Preimages of a block of five", "Fixed symbols"),
              Map.of(
                  "Mean of " + counts.size() + " queries",
                  new double[] {
                    counts.stream().mapToDouble(Preimages::meanPerBlock).average().orElseThrow(),
                    counts.stream().mapToLong(Preimages::fixed).average().orElseThrow()
                  })));
    }
    return tables;
  }
}

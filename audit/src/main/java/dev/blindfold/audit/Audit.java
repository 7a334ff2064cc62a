package dev.blindfold.audit;

import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.attack.Need;
import dev.blindfold.audit.outside.DeviceNetwork;
import dev.blindfold.audit.outside.NetworkObserver;
import dev.blindfold.audit.outside.RecordedQueries;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.scheme.SchemeAudit;
import dev.blindfold.audit.scheme.Suite;
import dev.blindfold.audit.score.LabelScores;
import dev.blindfold.audit.truth.Controls;
import dev.blindfold.audit.truth.Device;
import dev.blindfold.audit.truth.Judge;
import dev.blindfold.client.Classifier;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.Progress;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.cost.SchemeCosts;
import dev.blindfold.core.cost.schemes.Estimates;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.Link;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.data.Coverage;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.Example;
import dev.blindfold.data.HeldOut;
import dev.blindfold.data.Learnt;
import dev.blindfold.data.Partition;
import dev.blindfold.data.SensitiveColumn;
import dev.blindfold.data.Targets;
import dev.blindfold.data.TrafficFile;
import dev.blindfold.runtime.LocalBackend;
import dev.blindfold.train.net.Torch;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Audits a model, an encoder or recorded traffic: lets every attacker at what a device sends, and
 * scores them.
 *
 * <pre>{@code
 * AuditResult result = new Audit(Effort.QUICK).run(model, data);
 * System.out.println(result.verdict());
 * }</pre>
 *
 * @param limit the most private inputs to attack, and the most training images for the attacker
 * @param only if any are given, just the attacks with one of these as their id or in their title
 *     are run
 * @param reference an undefended model that says what reconstructions show, in place of one trained
 *     here
 */
public record Audit(
    Effort effort, int limit, List<String> only, @Nullable Path reference, Progress progress) {
  public static final int MIN_EXAMPLES = Queries.MIN_EXAMPLES;
  private static final long SEED = 1;

  /** Estimated milliseconds of recording, at quick effort; a dear model gets fewer queries. */
  private static final double RECORDING_MILLIS = 30_000;

  /** The same for an encoder, which is often large and faces fewer attacks. */
  private static final double ENCODING_MILLIS = 100_000;

  /** About what a laptop's processor does in a millisecond. */
  private static final double MULTIPLY_ADDS_A_MILLI = 4e7;

  public Audit {
    BadInputException.requireRange("the limit", limit, MIN_EXAMPLES, Integer.MAX_VALUE);
  }

  /** The effort's default attacks, on as much data as the effort takes, in silence. */
  public Audit(Effort effort) {
    this(effort, Integer.MAX_VALUE, List.of(), null, Progress.SILENT);
  }

  /**
   * Refuses, before any long work, a choice of attacks or a reference that does not fit these
   * models.
   */
  public void check(List<ClientManifest> models) {
    check(models, false);
  }

  /** As {@link #check(List)}, with {@code outside} if encoders or recordings are audited too. */
  public void check(List<ClientManifest> models, boolean outside) {
    check(
        Stream.concat(
                models.stream().<Suite>map(model -> Schemes.audit(model.scheme())),
                outside ? Stream.of(Suite.OUTSIDE) : Stream.empty())
            .toList(),
        models.stream()
            .filter(model -> model.output().task() == ModelTask.CLASSES)
            .map(ClientManifest::classes)
            .toList());
  }

  /** As {@link #check(List)}, for a model that is still to be trained on {@code data}. */
  public void check(Scheme scheme, Dataset data) {
    Partition parts = Partition.forTraining(data, Integer.MAX_VALUE);
    check(List.of(Schemes.audit(scheme)), List.of(parts.classes()));
    Example example =
        Cast.of(data, Partition.forScoring(data, parts.classes(), parts.heldOut()))
            .victims()
            .getFirst();
    if (reference != null) {
      ClientFolder.open(reference).manifest().preprocessing().checked(example.input());
    }
  }

  private void check(List<Suite> audits, List<List<String>> classes) {
    choice().requireEachKnown(audits);
    audits.forEach(choice()::requireSome);
    if (reference != null) {
      for (List<String> names : classes) {
        openReference(reference, names).close();
      }
    }
  }

  public AuditResult run(Path model, Dataset data) {
    return run(model, data, Optional.empty());
  }

  /** Also tries to read a sensitive attribute, if there is one. */
  public AuditResult run(Path model, Dataset data, Optional<SensitiveColumn> sensitive) {
    return run(model, data, sensitive, Schemes.audit(ClientFolder.open(model).manifest().scheme()));
  }

  /** Audits whatever {@code scheme} records, which a test can make wrong on purpose. */
  AuditResult run(
      Path model, Dataset given, Optional<SensitiveColumn> sensitive, SchemeAudit scheme) {
    choice().requireSome(scheme);
    ClientFolder folder = ClientFolder.open(model);
    ClientManifest manifest = folder.manifest();
    Preprocessing input = manifest.preprocessing();
    // A model of labels or values has no classes, so the attacker is after the data's own.
    boolean classifies = manifest.output().task() == ModelTask.CLASSES;
    Dataset data = manifest.classes().size() == 1 ? Targets.banded(given) : given;
    Partition scoring =
        Partition.forScoring(
            data, classifies ? manifest.classes() : data.classes(), HeldOut.of(folder, data));
    Cast everyone = Cast.of(data, scoring);
    Torch.seed(SEED);
    try (LocalBackend device = new LocalBackend(folder::graph);
        Graphs server = folder.serverHalf().load();
        Classifier clean = openReference(scoring.classes())) {
      Cast cast;
      Session session;
      Recordings recordings;
      try (Device watched = scheme.device(folder, device, server)) {
        SchemeCosts costs = Estimates.of(folder);
        Queries queries =
            Queries.affordable(
                    effort,
                    !choice().isBriefDefault(),
                    RECORDING_MILLIS,
                    costs.latency(Link.LOOPBACK) + costs.pad(),
                    watched.observers().size() * scheme.recordedBytes(manifest))
                .withProbes(choice().hasNeed(scheme, Need.CHOSEN_QUERIES));
        cast =
            everyone.sampled(limit, Math.min(limit, queries.victims()), new SplittableRandom(SEED));
        session = new Session(cast, scoring.classes(), input, input, progress);
        recordings =
            session.record(
                model.toString(), watched, queries, folder, sensitive.orElse(null), SEED);
      }
      try (Inquiry inquiry = inquiry(recordings, scheme, clean, session)) {
        Judge judge =
            inquiry.attack(
                one -> scheme.keys(one.known(), session.victims(), one.recording().evidence()));
        inquiry.add(judge, scheme.layouts(judge, server), scheme.tables(judge));
        return inquiry.result(
            new Inquiry.Subject(
                String.valueOf(model.toAbsolutePath().normalize().getFileName()),
                folder.checksum(),
                AuditResult.Kind.MODEL,
                data.sha256(),
                Coverage.of(data, scoring, cast.victims(), Learnt.of(folder)),
                input.columns()),
            judge,
            new AuditResult.Utility(
                manifest.scheme(),
                classifies
                    ? LabelScores.accuracy(judge.labels(), judge.recording().answers())
                    : null,
                classifies ? judge.score("device-alone", scheme.deviceAlone(judge), 0) : null,
                classifies && scheme.reportsXyz()));
      }
    }
  }

  /** Audits a network whose output is sent as it is. The labels are the data's own classes. */
  public AuditResult run(DeviceNetwork network, Dataset data, Optional<SensitiveColumn> sensitive) {
    choice().requireSome(Suite.OUTSIDE);
    Preprocessing input = network.preprocessing();
    Partition scoring = Partition.forScoring(data, data.classes(), List.of());
    Cast everyone = Cast.of(data, scoring);
    NetworkObserver server =
        new NetworkObserver(network, input.apply(everyone.attackers().getFirst().input()));
    Queries queries =
        Queries.affordable(
            effort,
            server.isRandom() && !choice().isBriefDefault(),
            ENCODING_MILLIS,
            network.multiplyAdds() / MULTIPLY_ADDS_A_MILLI,
            server.bytes());
    Cast cast =
        everyone.sampled(
            Math.min(limit, queries.rehearsed()),
            Math.min(limit, queries.victims()),
            new SplittableRandom(SEED));
    Torch.seed(SEED);
    try (Classifier clean = openReference(data.classes())) {
      Session session = new Session(cast, data.classes(), input, server.scoredAs(), progress);
      Recordings recordings =
          session.record(network.name(), server, queries, null, sensitive.orElse(null), SEED);
      try (Inquiry inquiry = inquiry(recordings, Suite.OUTSIDE, clean, session)) {
        return inquiry.result(
            new Inquiry.Subject(
                network.name(),
                network.checksum(),
                AuditResult.Kind.ENCODER,
                data.sha256(),
                Coverage.of(data, scoring, cast.victims(), Learnt.UNKNOWN).with(server.notices()),
                input.columns()),
            inquiry.attack(_ -> new int[0]),
            null);
      }
    }
  }

  /** Audits traffic that was recorded elsewhere. The attacker learns from a labelled part of it. */
  public AuditResult run(TrafficFile file) {
    choice().requireSome(Suite.OUTSIDE);
    if (reference != null) {
      throw new BadInputException("a reference model does not go with recorded traffic");
    }
    RecordedQueries queries =
        new RecordedQueries(
            file,
            Math.min(limit, effort.rehearsed()),
            Math.min(limit, effort.victims()),
            new SplittableRandom(SEED));
    Queries.requireEnough(file.name(), queries.victims(), queries.attackers());
    RecordedQueries.Sides sides = queries.read();
    Torch.seed(SEED);
    try (Inquiry inquiry =
        new Inquiry(
            Recordings.of(file, sides, effort, SEED),
            new Campaign(Suite.OUTSIDE, choice(), progress),
            null)) {
      return inquiry.result(
          new Inquiry.Subject(
              file.name(),
              file.sha256(),
              AuditResult.Kind.TRAFFIC,
              file.sha256(),
              sides.scored(),
              null),
          inquiry.attack(_ -> new int[0]),
          null);
    }
  }

  private Inquiry inquiry(
      Recordings recordings, Suite suite, @Nullable Classifier clean, Session session) {
    return new Inquiry(
        recordings,
        new Campaign(suite, choice(), progress),
        clean == null ? null : Controls.sighted(clean, session.range()));
  }

  private Choice choice() {
    return new Choice(only, effort);
  }

  private @Nullable Classifier openReference(List<String> classes) {
    return reference == null ? null : openReference(reference, classes);
  }

  private static Classifier openReference(Path model, List<String> classes) {
    ClientFolder folder = ClientFolder.open(model);
    if (!folder.manifest().classes().equals(classes)) {
      throw new BadInputException(
          "the reference " + model + " has other classes than the audited model");
    }
    folder.verify();
    folder.serverHalf().verify();
    return Classifier.builder(model).notices(notice -> {}).open();
  }
}

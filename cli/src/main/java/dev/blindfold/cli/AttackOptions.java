package dev.blindfold.cli;

import dev.blindfold.audit.attack.Effort;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How {@code audit} and {@code sweep} attack. */
final class AttackOptions {
  @Option(names = "--effort", description = "One of ${COMPLETION-CANDIDATES} (default: quick).")
  Effort effort = Effort.QUICK;

  @Option(
      names = "--only",
      paramLabel = "TEXT",
      description =
          "Run only the attacks whose id is TEXT or whose title holds it; may be repeated.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--reference",
      paramLabel = "MODEL",
      description =
          "An undefended model of the same classes, to say what reconstructions show (default:"
              + " train a small one).")
  @Nullable Path reference;
}

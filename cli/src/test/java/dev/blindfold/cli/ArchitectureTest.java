package dev.blindfold.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.blindfold.audit.attack.Attack;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import java.io.ObjectInputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The modules follow trust, and each library stays where it belongs. */
class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("testkit"))
          .importPackages("dev.blindfold");
  private static final List<String> MODULES =
      List.of(
          "core", "runtime", "client", "server", "compile", "data", "train", "audit", "device",
          "cli");

  private static String[] packages(Stream<String> modules) {
    return modules.map(module -> "dev.blindfold." + module + "..").toArray(String[]::new);
  }

  @ParameterizedTest
  @CsvSource({
    "core,core",
    "client,core",
    "runtime,core",
    "server,core runtime",
    "data,core",
    "compile,core runtime client",
    "device,core client",
    "train,core runtime client compile data",
    "audit,core runtime client compile data train"
  })
  void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
    noClasses()
        .that()
        .resideInAnyPackage(packages(Stream.of(module)))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            packages(
                MODULES.stream()
                    .filter(other ->
                        !other.equals(module) && !List.of(allowed.split(" ")).contains(other))))
        .check(CODE);
  }

  @ParameterizedTest
  @CsvSource({
    "org.bytedeco..,train audit",
    "org.eclipse.jetty..,server",
    "picocli..,device cli",
    "ai.onnxruntime..,runtime",
    "ai.onnx.proto..,compile train audit cli"
  })
  void aLibraryStaysInItsModules(String library, String modules) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(Pattern.compile(" ").splitAsStream(modules)))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CODE);
  }

  /**
   * An attacker is any package with an attack in it, and whatever of the audit that uses in turn.
   */
  @Test
  void noAttackerCanReachTheVictim() {
    Set<JavaClass> reached = new HashSet<>();
    Deque<JavaClass> open =
        CODE.get(Attack.class).getAllSubclasses().stream()
            .flatMap(attack -> attack.getPackage().getClasses().stream())
            .collect(Collectors.toCollection(ArrayDeque::new));
    while (!open.isEmpty()) {
      JavaClass type = open.pop().getBaseComponentType();
      if (reached.add(type) && type.getName().startsWith("dev.blindfold.audit.")) {
        type.getDirectDependenciesFromSelf().forEach(use -> open.add(use.getTargetClass()));
      }
    }
    assertThat(reached).extracting(JavaClass::getSimpleName).contains("PhaseRetrieval", "Birch");
    assertThat(reached)
        .filteredOn(
            JavaClass.Predicates.resideInAnyPackage(
                "dev.blindfold.audit.truth..",
                "dev.blindfold.audit.score..",
                "dev.blindfold.data.."))
        .isEmpty();
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.blindfold.(**)").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void noFilesFormACycle() {
    SliceAssignment files =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return type.getName().startsWith("dev.blindfold.")
                ? SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""))
                : SliceIdentifier.ignore();
          }

          @Override
          public String getDescription() {
            return "source files";
          }
        };
    slices().assignedFrom(files).should().beFreeOfCycles().check(CODE);
  }

  /** A comparison would give a new scheme some other scheme's treatment, with no compiler error. */
  @Test
  void eachModuleTellsTheSchemesApartInOnePlace() {
    Map<String, Set<String>> places =
        CODE.get(Scheme.class).getFieldAccessesToSelf().stream()
            .map(access -> access.getOriginOwner().getName().replaceFirst("\\$.*", ""))
            .filter(name ->
                !name.equals(Scheme.class.getName()) && !name.startsWith("dev.blindfold.cli."))
            .collect(Collectors.groupingBy(name -> name.split("\\.", -1)[2], Collectors.toSet()));
    assertThat(places).containsKeys("core", "client", "train", "audit");
    // Each compiler names the scheme that it writes.
    assertThat(places.remove("compile")).allMatch(name -> name.endsWith("Compiler"));
    assertThat(places.values()).allSatisfy(files -> assertThat(files).hasSize(1));
  }

  @Test
  void theServerKnowsNoSchemeAndNoClientFolder() {
    noClasses()
        .that()
        .resideInAPackage("dev.blindfold.server..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Scheme.class, ClientFolder.class, ClientManifest.class)
        .check(CODE);
  }

  @Test
  void whateverHoldsSecretsMakesNoGeneratorButSecureRandom() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.blindfold.client..",
            "dev.blindfold.core..",
            "dev.blindfold.runtime..",
            "dev.blindfold.server..")
        .should()
        .callConstructor(Random.class)
        .orShould()
        .callConstructor(Random.class, long.class)
        .orShould()
        .callMethodWhere(
            DescribedPredicate.describe(
                "makes or draws from an insecure generator",
                call ->
                    Set.of(
                                "Math.random",
                                "StrictMath.random",
                                "RandomGenerator.getDefault",
                                "RandomGenerator.of",
                                "RandomGeneratorFactory.create",
                                "SecureRandom.setSeed")
                            .contains(call.getTargetOwner().getSimpleName() + "." + call.getName())
                        || call.getTarget().getFullName().endsWith("shuffle(java.util.List)")))
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(SplittableRandom.class, ThreadLocalRandom.class)
        .check(CODE);
  }

  @Test
  void nothingUsesJavaSerialization() {
    noClasses().should().dependOnClassesThat().belongToAnyOf(ObjectInputStream.class).check(CODE);
  }
}

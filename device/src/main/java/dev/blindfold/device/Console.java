package dev.blindfold.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Scratch;
import dev.blindfold.core.image.Resize;
import dev.blindfold.core.image.Size;
import dev.blindfold.core.model.Provenance;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Runs a command line, and is the one place where a failure becomes a line and an exit status. */
public final class Console {
  private static final int FAILED = 1;
  private static final int BAD_INPUT = 2;

  /** What both programs say of themselves. */
  @Command(
      name = "blindfold",
      description = "Classifies private images on a server that you do not trust.",
      mixinStandardHelpOptions = true,
      scope = CommandLine.ScopeType.INHERIT,
      versionProvider = Version.class,
      sortOptions = false,
      exitCodeListHeading = "%nExit status:%n",
      exitCodeList = {
        "0:done",
        "2:bad usage or input",
        "3:an audit's gate failed",
        "1:anything else"
      })
  private static final class Root {}

  private final List<Class<?>> commands;

  public Console(Class<?>... commands) {
    this.commands = List.of(commands);
  }

  /** Runs on the process's own streams, and ends the process. */
  public void runAndExit(String... args) {
    Scratch.cleanUpAtExit();
    HeapLimiter.start();
    System.exit(
        run(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args));
  }

  public int run(PrintWriter out, PrintWriter err, String... args) {
    try {
      int status =
          parser(args)
              .setOut(out)
              .setErr(err)
              .setExecutionStrategy(Console::execute)
              .setExecutionExceptionHandler((failure, line, parsed) -> report(failure, err))
              .setParameterExceptionHandler((failure, given) -> misused(failure, given, err))
              .execute(args);
      return out.checkError()
          ? report(new BlindfoldException("cannot write all of the result to standard output"), err)
          : status;
    } catch (OutOfMemoryError e) {
      return report(
          new BlindfoldException(
              "out of memory; give Java more with JAVA_OPTS=-Xmx8g, or use less data"),
          err);
    } catch (ExceptionInInitializerError e) {
      return report(requireNonNullElse(e.getCause(), e), err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** Any command that has an {@code --out} holds its lock while it runs. */
  private static int execute(CommandLine.ParseResult parsed) {
    CommandLine command = parsed.asCommandLineList().getLast();
    CommandLine.Model.OptionSpec option = command.getCommandSpec().findOption("--out");
    Path out =
        option == null || command.isUsageHelpRequested() || command.isVersionHelpRequested()
            ? null
            : option.getValue();
    try (OutputLock _ = out == null ? null : OutputLock.on(out)) {
      return new CommandLine.RunLast().execute(parsed);
    } catch (IOException | BlindfoldException e) {
      throw new CommandLine.ExecutionException(command, BlindfoldException.reason(e), e);
    }
  }

  /** Reading a command's options takes milliseconds, so only the one that was named is read. */
  private CommandLine parser(String... args) {
    List<Class<?>> named =
        commands.stream()
            .filter(command ->
                args.length > 0
                    && command != CompletionCommand.class
                    && requireNonNull(command.getAnnotation(Command.class)).name().equals(args[0]))
            .toList();
    CommandLine root = new CommandLine(new Root());
    (named.isEmpty() ? commands : named).forEach(root::addSubcommand);
    return root.setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .registerConverter(Size.class, converter(Size::parse))
        .registerConverter(Resize.class, converter(Resize::parse));
  }

  private static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (BadInputException e) {
        throw new CommandLine.TypeConversionException(e.getMessage());
      }
    };
  }

  private static int misused(
      CommandLine.ParameterException failure, String[] given, PrintWriter err) {
    if (given.length == 0) {
      failure.getCommandLine().usage(err);
      return BAD_INPUT;
    }
    return report(
        new BadInputException(
            failure.getMessage()
                + " (see "
                + failure.getCommandLine().getCommandSpec().qualifiedName()
                + " --help)"),
        err);
  }

  static int report(Throwable failure, PrintWriter err) {
    boolean expected = failure instanceof BlindfoldException;
    // At Ctrl-C this waits for the exit: what fails because its files were removed is no news.
    String line =
        Scratch.uninterrupted(() ->
            expected
                ? String.valueOf(failure.getMessage())
                : "unexpected failure: " + BlindfoldException.reason(failure));
    err.println("blindfold: " + Text.safe(line));
    if (System.getenv("BLINDFOLD_DEBUG") != null) {
      failure.printStackTrace(new TerminalWriter(err));
    }
    return failure instanceof BadInputException ? BAD_INPUT : FAILED;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"blindfold " + Provenance.blindfoldVersion()};
    }
  }
}

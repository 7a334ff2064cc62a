package dev.blindfold.device;

import dev.blindfold.core.Json;
import dev.blindfold.core.Progress;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command has: its two streams and {@code --json}. */
public abstract class Subcommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(names = "--json", order = 100, description = "Print the result as one JSON value.")
  boolean json;

  protected PrintWriter out() {
    return new TerminalWriter(spec.commandLine().getOut());
  }

  protected PrintWriter err() {
    return new TerminalWriter(spec.commandLine().getErr());
  }

  protected Progress progress() {
    return new ConsoleProgress(spec.commandLine().getErr());
  }

  /** Returns whether standard output is reserved for one JSON value. */
  protected boolean isJson() {
    return json;
  }

  /** Prints {@code result} if JSON was asked for, and otherwise runs {@code forPeople}. */
  protected int print(Object result, Runnable forPeople) {
    if (json) {
      out().println(Json.write(result));
    } else {
      forPeople.run();
    }
    return 0;
  }
}

package dev.blindfold.cli;

import dev.blindfold.device.CompletionCommand;
import dev.blindfold.device.Console;
import dev.blindfold.device.InspectCommand;
import dev.blindfold.device.PadsCommand;
import dev.blindfold.device.PredictCommand;

/** The entry point, with every command. */
public final class Main {
  static final Console CONSOLE =
      new Console(
          DemoCommand.class,
          TrainCommand.class,
          ImportCommand.class,
          InspectCommand.class,
          ServeCommand.class,
          IdentityCommand.class,
          PadsCommand.class,
          PredictCommand.class,
          EvalCommand.class,
          AuditCommand.class,
          SweepCommand.class,
          ReproduceCommand.class,
          CompletionCommand.class);

  private Main() {}

  public static void main(String[] args) {
    CONSOLE.runAndExit(args);
  }
}

package dev.blindfold.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.Scratch;
import java.io.PrintWriter;
import java.io.Writer;

/** Runs several commands in one process, from which Java then makes an AOT cache for them all. */
public final class CommandList {
  private CommandList() {}

  /** Each argument is a command, with a line for each of its own arguments. */
  public static void main(String[] commands) {
    HeadStart.begin();
    Scratch.cleanUpAtExit();
    int status = 0;
    for (String command : commands) {
      status |=
          DeviceMain.console()
              .run(
                  new PrintWriter(Writer.nullWriter()),
                  new PrintWriter(System.err, true, UTF_8),
                  command.lines().toArray(String[]::new));
    }
    System.exit(status);
  }
}

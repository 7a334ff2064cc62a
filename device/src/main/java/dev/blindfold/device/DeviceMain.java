package dev.blindfold.device;

/** The entry point of the client-only archive. */
public final class DeviceMain {
  private DeviceMain() {}

  static Console console() {
    return new Console(
        InspectCommand.class, PadsCommand.class, PredictCommand.class, CompletionCommand.class);
  }

  public static void main(String[] args) {
    HeadStart.begin();
    console().runAndExit(args);
  }
}

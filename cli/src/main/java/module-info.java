/** The blindfold command. */
module dev.blindfold.cli {
  requires dev.blindfold.audit;
  requires dev.blindfold.device;
  requires dev.blindfold.server;
  requires java.net.http;
  requires jdk.management;

  opens dev.blindfold.cli to
      info.picocli,
      tools.jackson.databind;
  opens dev.blindfold.cli.measure to
      tools.jackson.databind;
  opens dev.blindfold.cli.reproduce to
      tools.jackson.databind;
}

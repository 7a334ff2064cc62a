/** The commands that a device needs. */
module dev.blindfold.device {
  requires transitive dev.blindfold.client;
  requires transitive info.picocli;
  requires de.siegmar.fastcsv;

  exports dev.blindfold.device to
      dev.blindfold.cli;

  opens dev.blindfold.device to
      info.picocli,
      tools.jackson.databind;
}

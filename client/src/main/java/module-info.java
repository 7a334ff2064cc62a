/** The trusted device. */
module dev.blindfold.client {
  requires transitive dev.blindfold.core;

  exports dev.blindfold.client;
  exports dev.blindfold.client.internal to
      dev.blindfold.audit;
  exports dev.blindfold.client.internal.csps to
      dev.blindfold.compile,
      dev.blindfold.train,
      dev.blindfold.audit;
  exports dev.blindfold.client.internal.hdc to
      dev.blindfold.compile,
      dev.blindfold.train,
      dev.blindfold.audit;
  exports dev.blindfold.client.internal.mpc to
      dev.blindfold.compile,
      dev.blindfold.audit;
  exports dev.blindfold.client.internal.pad to
      dev.blindfold.compile,
      dev.blindfold.audit;
  exports dev.blindfold.client.internal.split to
      dev.blindfold.compile,
      dev.blindfold.train,
      dev.blindfold.audit;

  opens dev.blindfold.client.internal.csps to
      tools.jackson.databind;
  opens dev.blindfold.client.internal.hdc to
      tools.jackson.databind;
  opens dev.blindfold.client.internal.mpc to
      tools.jackson.databind;
  opens dev.blindfold.client.internal.pad to
      tools.jackson.databind;
  opens dev.blindfold.client.internal.split to
      tools.jackson.databind;
  opens dev.blindfold.client.internal.stock to
      tools.jackson.databind;
}

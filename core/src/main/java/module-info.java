/** Tensors, inputs, the model folder and the wire, with no native code. */
module dev.blindfold.core {
  requires transitive java.desktop;
  requires transitive org.jspecify;
  requires transitive tools.jackson.databind;
  requires de.siegmar.fastcsv;

  exports dev.blindfold.core;
  exports dev.blindfold.core.cost;
  exports dev.blindfold.core.cost.schemes;
  exports dev.blindfold.core.image;
  exports dev.blindfold.core.layer;
  exports dev.blindfold.core.model;
  exports dev.blindfold.core.table;
  exports dev.blindfold.core.mpc to
      dev.blindfold.cli,
      dev.blindfold.client,
      dev.blindfold.runtime,
      dev.blindfold.compile,
      dev.blindfold.audit,
      tools.jackson.databind;
  exports dev.blindfold.core.wire;
  exports dev.blindfold.core.crypto to
      dev.blindfold.device,
      dev.blindfold.client,
      dev.blindfold.runtime,
      dev.blindfold.server;

  uses dev.blindfold.core.GraphRuntime;
}

/** From ONNX networks to model folders. */
module dev.blindfold.compile {
  requires transitive dev.blindfold.client;
  requires transitive dev.blindfold.runtime;
  requires transitive com.google.protobuf;
  requires transitive org.tribuo.util.onnx;

  exports dev.blindfold.compile;
  exports dev.blindfold.compile.csps;
  exports dev.blindfold.compile.hdc;
  exports dev.blindfold.compile.mpc;
  exports dev.blindfold.compile.onnx;
  exports dev.blindfold.compile.pad;
  exports dev.blindfold.compile.records;
  exports dev.blindfold.compile.split;
}

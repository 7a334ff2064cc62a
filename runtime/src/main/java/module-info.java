/** Runs ONNX graphs. */
module dev.blindfold.runtime {
  requires transitive dev.blindfold.core;
  requires com.microsoft.onnxruntime;
  requires java.logging;

  exports dev.blindfold.runtime;
  exports dev.blindfold.runtime.mpc to
      dev.blindfold.server,
      dev.blindfold.audit;

  provides dev.blindfold.core.GraphRuntime with
      dev.blindfold.runtime.provider.LocalRuntime;
}

package dev.blindfold.runtime;

import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession.SessionOptions;
import dev.blindfold.core.BlindfoldException;

/** What every use of ONNX Runtime shares: its environment, its settings and its errors. */
final class Sessions {
  static final String NO_QDQ_FUSION = "session.disable_quant_qdq";

  private Sessions() {}

  static OrtEnvironment environment() {
    return NativeLibrary.environment();
  }

  /** ONNX Runtime's message without its error code and C++ source position. */
  static String reason(OrtException e) {
    return BlindfoldException.reason(e)
        .replaceFirst("^Error code - \\w+ - message: ", "")
        .replace("Exception during initialization: ", "")
        .replaceAll("\\[with [^\\]]*\\] ", "")
        .replaceAll("\\S+\\.(cc|h):\\d+ .*?\\)( const)? ", "");
  }

  static SessionOptions options(int threads) throws OrtException {
    environment();
    SessionOptions options = new SessionOptions();
    options.setIntraOpNumThreads(threads);
    // An arena for each of a model's many graphs would keep the peak of every one of them.
    options.setCPUArenaAllocator(false);

    options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
    // Every session has its own pool. Workers may spin within a call, where that pays, but not
    // after it, where they would take the processor from the next graph or from the client.
    options.addConfigEntry("session.force_spinning_stop", "1");
    return options;
  }
}

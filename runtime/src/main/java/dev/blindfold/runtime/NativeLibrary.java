package dev.blindfold.runtime;

import static java.util.Objects.requireNonNull;

import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtProvider;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Scratch;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Loads ONNX Runtime, and mends what its Java binding does at either end of a process. It has no
 * settings for these, so this class reaches into it, and {@code NativeLibraryTest} holds a new
 * version to that.
 */
final class NativeLibrary {
  private static final OrtLoggingLevel QUIET = OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL;
  private static final String NAME = "blindfold";

  private static volatile @Nullable OrtEnvironment loaded;

  private NativeLibrary() {}

  static OrtEnvironment environment() {
    OrtEnvironment environment = loaded;
    return environment != null ? environment : Scratch.uninterrupted(NativeLibrary::load);
  }

  private static synchronized OrtEnvironment load() {
    OrtEnvironment environment = loaded;
    if (environment != null) {
      return environment;
    }
    try {
      Class<?> loader = Class.forName("ai.onnxruntime.OnnxRuntime");
      unpack(loader);
      environment = OrtEnvironment.getEnvironment(QUIET, NAME);
      environment.setTelemetry(false);
      // The binding's shutdown hook frees the environment under graphs that still run. It counts
      // its references, so a second one keeps it.
      method(OrtEnvironment.class, "createHandle", long.class, int.class, String.class)
          .invoke(null, field(loader, "ortApiHandle"), QUIET.getValue(), NAME);
    } catch (OrtException | ReflectiveOperationException e) {
      throw new BlindfoldException("cannot start ONNX Runtime: " + BlindfoldException.reason(e), e);
    }
    loaded = environment;
    return environment;
  }

  /**
   * The binding would leave its empty folder at every exit, and its libraries too at a crash. A
   * loaded library needs no file.
   */
  private static void unpack(Class<?> loader) throws ReflectiveOperationException {
    // It would log a stack trace for a full disk, and then fail as if the platform had no library.
    Logger log = Logger.getLogger(loader.getName());
    log.setLevel(Level.OFF);
    try {
      method(loader, "init").invoke(null);
    } catch (InvocationTargetException e) {
      throw failure(requireNonNull(e.getCause()), (Path) field(loader, "tempDirectory"));
    } finally {
      log.setLevel(null);
    }
    if (field(loader, "tempDirectory") instanceof Path folder) {
      Scratch unpacked = Scratch.at(folder);
      // CUDA's libraries are unpacked there later, so then the folder stays until the exit.
      if (!OrtEnvironment.getAvailableProviders().contains(OrtProvider.CUDA)) {
        unpacked.close();
      }
    }
  }

  private static BlindfoldException failure(Throwable cause, @Nullable Path folder) {
    if (folder == null) {
      return Scratch.unusable(cause);
    }
    try (Scratch _ = Scratch.at(folder)) {
      if (SafeFiles.isEmptyFolder(folder)) {
        return new BlindfoldException(
            "cannot load ONNX Runtime on this platform: " + BlindfoldException.reason(cause),
            cause);
      }
      boolean unpacked = BlindfoldException.reason(cause).contains(folder.getFileName().toString());
      return Scratch.unusable(unpacked ? cause : new IOException("it is full", cause));
    } catch (IOException e) {
      return Scratch.unusable(e);
    }
  }

  private static Method method(Class<?> owner, String name, Class<?>... parameters)
      throws NoSuchMethodException {
    Method method = owner.getDeclaredMethod(name, parameters);
    method.setAccessible(true);
    return method;
  }

  private static @Nullable Object field(Class<?> owner, String name)
      throws ReflectiveOperationException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(null);
  }
}

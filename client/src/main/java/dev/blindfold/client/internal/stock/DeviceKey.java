package dev.blindfold.client.internal.stock;

import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.crypto.Identity;
import dev.blindfold.core.crypto.Keystream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.List;
import java.util.UUID;

/** A state folder's own key, whose public half is the device's name. */
public final class DeviceKey {
  private static final String FOLDER = "device";

  private DeviceKey() {}

  /**
   * The folder's key, which is made on first use. A copied or restored folder gets a new one, since
   * the old key would open files that were imported after the copy was taken.
   */
  public static Identity of(StateFolder state) {
    try {
      state.exclusively(() -> settle(state));
      return read(state);
    } catch (IOException e) {
      throw state.failure(e);
    }
  }

  /** False for a key that the first release made, and if there is no key. */
  static boolean isBound(StateFolder state) {
    return Files.exists(bound(state));
  }

  private static void settle(StateFolder state) throws IOException {
    Path folder = state.resolve(FOLDER);
    if (isBound(state)) {
      if (origin(state).holds()) {
        return;
      }
      // By a rename, since a crash must not leave the key without the file that says it is bound.
      SafeFiles.deleteTree(Files.move(folder, draft(state), StandardCopyOption.ATOMIC_MOVE));
      state.note(
          state.root()
              + " was copied, moved or restored, so this device has a new name, and refuses files"
              + " that were exported for the old one.");
    }
    if (!Files.exists(folder)) {
      create(state, folder);
    }
    origin(state).mark();
    state.record(bound(state));
  }

  private static Origin origin(StateFolder state) throws IOException {
    return new Receipts(state, read(state)).origin();
  }

  private static Identity read(StateFolder state) throws IOException {
    Path folder = state.resolve(FOLDER);
    byte[] secret = Files.readAllBytes(folder.resolve("key"));
    if (secret.length != Identity.BYTES) {
      throw new IOException("the device's key is damaged; remove " + folder + " to get a new one");
    }
    return new Identity(secret);
  }

  private static void create(StateFolder state, Path folder) throws IOException {
    Path draft = state.createFolder(draft(state));
    try {
      try (FileChannel out = state.createFile(draft.resolve("key"))) {
        SafeFiles.write(out, ByteBuffer.wrap(Keystream.newSeed(new SecureRandom())));
        out.force(true);
      }
      state.sync(draft, List.of());
      Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
      state.sync(state.root(), List.of());
    } finally {
      SafeFiles.deleteTree(draft);
    }
  }

  private static Path draft(StateFolder state) {
    return state.resolve(FOLDER + "-" + UUID.randomUUID());
  }

  private static Path bound(StateFolder state) {
    return state.resolve(FOLDER).resolve("bound");
  }
}

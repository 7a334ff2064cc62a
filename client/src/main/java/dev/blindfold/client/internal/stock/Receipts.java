package dev.blindfold.client.internal.stock;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.crypto.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The hand-over files that a device's key has opened, and the makers that the device accepts. */
public final class Receipts {
  private final StateFolder state;
  private final Path folder;
  private final Origin origin;

  public Receipts(StateFolder state, Identity device) {
    this.state = state;
    this.folder = state.resolve("received");
    this.origin = new Origin(state, folder, device.name());
  }

  /** If this does not hold, receipts may be missing, and the key must open no more files. */
  Origin origin() {
    return origin;
  }

  /** Whether a file by this maker has been imported before. */
  public boolean accepts(String maker) {
    return Files.exists(acceptance(maker));
  }

  void requireNew(Handover.Reader file) {
    if (Files.exists(folder.resolve(file.receipt()))) {
      throw new BadInputException(
          file.file() + " has been imported before, and a pad must never be used twice");
    }
  }

  /** Returns once the file's receipt is on the disk. */
  void add(Handover.Reader file) throws IOException {
    state.exclusively(() -> {
      requireNew(file);
      state.record(acceptance(file.maker()));
      state.record(folder.resolve(file.receipt()));
      if (!origin.advance()) {
        throw new IOException("it was copied or restored during the import");
      }
      state.sync(folder, List.of());
    });
  }

  private Path acceptance(String maker) {
    return state.resolve("makers").resolve(maker);
  }
}

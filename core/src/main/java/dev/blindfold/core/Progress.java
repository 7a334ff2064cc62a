package dev.blindfold.core;

/** Where long work says how far it has come. */
public interface Progress {
  /** Reports nothing. */
  Progress SILENT =
      new Progress() {
        @Override
        public void update(String task, long done, long total) {}

        @Override
        public void note(String line) {}
      };

  /** The task is over once {@code done} reaches {@code total}. */
  void update(String task, long done, long total);

  void note(String line);
}

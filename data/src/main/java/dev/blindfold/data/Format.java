package dev.blindfold.data;

import java.io.IOException;
import java.nio.file.Path;

/** A way in which labelled data is stored. */
interface Format {
  /** What such data looks like, for someone whose data was not recognised. */
  String description();

  boolean recognises(Path path) throws IOException;

  Contents read(Path path) throws IOException;
}

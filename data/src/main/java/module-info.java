/** Labelled data sets. */
module dev.blindfold.data {
  requires transitive dev.blindfold.core;
  requires java.net.http;
  requires org.apache.commons.compress;
  requires org.apache.commons.io;
  requires org.tukaani.xz;

  exports dev.blindfold.data;

  opens dev.blindfold.data to
      tools.jackson.databind;
}

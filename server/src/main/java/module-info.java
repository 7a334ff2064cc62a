/** The untrusted host. */
module dev.blindfold.server {
  requires transitive dev.blindfold.runtime;
  requires io.prometheus.metrics.core;
  requires io.prometheus.metrics.model;
  requires io.prometheus.writer.text;
  requires org.bouncycastle.pkix;
  requires org.bouncycastle.provider;
  requires org.eclipse.jetty.server;

  exports dev.blindfold.server;
}

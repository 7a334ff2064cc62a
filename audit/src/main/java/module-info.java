/** Plays the untrusted server, and reports what it learns. */
module dev.blindfold.audit {
  requires transitive dev.blindfold.train;
  requires org.apache.commons.statistics.distribution;
  requires org.tribuo.clustering.core;
  requires org.tribuo.clustering.hdbscan;
  requires org.tribuo.clustering.kmeans;
  requires org.tribuo.core;
  requires org.tribuo.math;
  requires gg.jte.runtime;
  requires java.logging;
  // For the @Generated on the compiled templates.
  requires static java.compiler;

  exports dev.blindfold.audit;
  exports dev.blindfold.audit.attack;
  exports dev.blindfold.audit.capacity;
  exports dev.blindfold.audit.control;
  exports dev.blindfold.audit.outside;
  exports dev.blindfold.audit.report;
  exports dev.blindfold.audit.result;
  exports dev.blindfold.audit.score;
  exports dev.blindfold.audit.sweep;
}

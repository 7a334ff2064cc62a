/** Architectures, and training on libtorch. */
module dev.blindfold.train {
  requires transitive dev.blindfold.compile;
  requires transitive dev.blindfold.data;
  requires transitive org.bytedeco.pytorch;

  exports dev.blindfold.train;
  exports dev.blindfold.train.csps;
  exports dev.blindfold.train.hdc;
  exports dev.blindfold.train.loop;
  exports dev.blindfold.train.mpc;
  exports dev.blindfold.train.net;
  exports dev.blindfold.train.pad;
  exports dev.blindfold.train.scheme;
  exports dev.blindfold.train.split;
}

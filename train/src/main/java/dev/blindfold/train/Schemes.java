package dev.blindfold.train;

import dev.blindfold.core.Scheme;
import dev.blindfold.train.csps.CspsTraining;
import dev.blindfold.train.hdc.HdcTraining;
import dev.blindfold.train.mpc.MpcTraining;
import dev.blindfold.train.pad.PadTraining;
import dev.blindfold.train.scheme.SchemeTraining;
import dev.blindfold.train.split.SplitTraining;

/** The one place in this module that tells the schemes apart. */
final class Schemes {
  private Schemes() {}

  static SchemeTraining training(Scheme scheme) {
    return switch (scheme) {
      case PAD -> new PadTraining();
      case MPC -> new MpcTraining();
      case CSPS -> new CspsTraining();
      case SPLIT -> new SplitTraining();
      case HDC -> new HdcTraining();
    };
  }
}

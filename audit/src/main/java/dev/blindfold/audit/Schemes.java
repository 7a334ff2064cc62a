package dev.blindfold.audit;

import dev.blindfold.audit.scheme.CspsAudit;
import dev.blindfold.audit.scheme.HdcAudit;
import dev.blindfold.audit.scheme.MpcAudit;
import dev.blindfold.audit.scheme.PadAudit;
import dev.blindfold.audit.scheme.SchemeAudit;
import dev.blindfold.audit.scheme.SplitAudit;
import dev.blindfold.core.Scheme;

/** The one place in this module that tells the schemes apart. */
final class Schemes {
  private Schemes() {}

  static SchemeAudit audit(Scheme scheme) {
    return switch (scheme) {
      case PAD -> new PadAudit();
      case MPC -> new MpcAudit();
      case CSPS -> new CspsAudit();
      case SPLIT -> new SplitAudit();
      case HDC -> new HdcAudit();
    };
  }
}

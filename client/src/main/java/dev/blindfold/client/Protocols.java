package dev.blindfold.client;

import dev.blindfold.client.internal.Protocol;
import dev.blindfold.client.internal.csps.CspsProtocol;
import dev.blindfold.client.internal.hdc.HdcProtocol;
import dev.blindfold.client.internal.split.SplitProtocol;
import dev.blindfold.core.model.ClientFolder;

/** The one place in this module that tells the schemes apart. */
final class Protocols {
  private Protocols() {}

  /** Opens the device's half of a model. */
  static Protocol open(Session session) {
    ClientFolder folder = session.folder();
    return switch (folder.manifest().scheme()) {
      case PAD -> PadWiring.open(session);
      case MPC -> MpcWiring.open(session);
      case CSPS ->
          new CspsProtocol(
              folder,
              session.device(),
              session.server(ClientSettings.Extra.VOTES),
              session.settings().voting());
      case HDC -> new HdcProtocol(folder, session.server());
      case SPLIT -> new SplitProtocol(folder, session.device(), session.server());
    };
  }
}

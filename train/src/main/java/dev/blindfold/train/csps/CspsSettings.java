package dev.blindfold.train.csps;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.blindfold.client.internal.csps.Binding;
import dev.blindfold.client.internal.csps.CspsPlan;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.model.Provenance;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.Settings;
import java.util.Locale;

/**
 * Everything that can be set for CSPS.
 *
 * @param networks whose layers the networks have: ours, or those of the paper's appendix A
 * @param width the backbone's channels at full size
 * @param levels how often the backbone halves the image
 * @param stride 2 if our U-Net and CNN halve the image as they read it, which quarters their work
 * @param predictorWidth the first layer's channels in the prediction and adversarial networks
 * @param reversal the weight of the adversary's reversed gradient; the paper's is 1
 * @param projection whether a convolution's secrets get magnitude 1 at every frequency
 * @param base whether to train the paper's Base, with no secret and no adversary
 */
public record CspsSettings(
    Recipe recipe,
    Preset networks,
    int width,
    int levels,
    int stride,
    int predictorWidth,
    double reversal,
    Backbone backbone,
    Binding.Kind binding,
    boolean projection,
    boolean base) {
  /**
   * The server's network: the paper's, the same with its reply's spectrum levelled, or one of
   * appendix D.1's, whose reply is smaller than the image.
   */
  public enum Backbone {
    UNET,
    LEVELLED_UNET,
    RESNET50,
    REZERO50;

    boolean isUNet() {
      return this == UNET || this == LEVELLED_UNET;
    }

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** With the paper's own binding, and the preset's backbone. */
  CspsSettings(
      Recipe recipe,
      Preset networks,
      int width,
      int levels,
      int stride,
      int predictorWidth,
      double reversal) {
    this(
        recipe,
        networks,
        width,
        levels,
        stride,
        predictorWidth,
        reversal,
        networks == Preset.FAST ? Backbone.LEVELLED_UNET : Backbone.UNET,
        Binding.Kind.HRR_2D,
        true,
        false);
  }

  /** Those that a model was trained with. */
  public static CspsSettings recorded(Provenance provenance) {
    return Settings.recorded(provenance, CspsSettings.class);
  }

  CspsPlan plan() {
    return new CspsPlan(binding, projection, !backbone.isUNet());
  }

  /** Only a 2D convolution with a projected secret leaves the image's magnitudes to be levelled. */
  boolean levelsReply() {
    return backbone == Backbone.LEVELLED_UNET && binding == Binding.Kind.HRR_2D && projection;
  }

  public CspsSettings {
    if (!projection && !binding.convolves()) {
      throw new BadInputException(
          "projection is for hrr_2d, hrr and hilbert; vtb is ivtb without its counterpart");
    }
    BadInputException.requireRange("width", width, 1, 128);
    BadInputException.requireRange("levels", levels, 0, 4);
    BadInputException.requireRange("stride", stride, 1, 2);
    BadInputException.requireRange("predictor_width", predictorWidth, 1, 128);
    BadInputException.requireRange("reversal", reversal, 0, 100);
  }
}

package dev.blindfold.client.internal.csps;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.Random;

/** A way of hiding a tensor under a secret of the same shape, each channel under its own. */
public interface Binding {
  /** The paper's own, and those of its appendix D.1. */
  enum Kind {
    /** Circular convolution in two dimensions. */
    HRR_2D,
    /** Circular convolution along the rows laid end to end. */
    HRR,
    /** Circular convolution along a Hilbert curve. */
    HILBERT,
    /** Vector-derived transformation binding: each row times the secret, read as a matrix. */
    VTB,
    /** The same with an orthogonal matrix, which unbinds exactly. */
    IVTB;

    public boolean convolves() {
      return this != VTB && this != IVTB;
    }

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** One secret. */
  interface Key {
    float[] bind(float[] plain);

    float[] unbind(float[] bound);

    float[] values();
  }

  Key draw(Random random);

  /** The key that some values stand for; a convolution that projects its secrets projects these. */
  Key key(float[] values);
}

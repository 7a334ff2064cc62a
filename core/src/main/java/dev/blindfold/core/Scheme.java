package dev.blindfold.core;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A way of splitting inference between a device and a server that it does not trust. */
public enum Scheme {
  /** Every value sent is masked by a one-time pad, and every reply is checked. */
  PAD(
      false,
      "the server learns nothing about the input or the answer, and a wrong reply is caught"),
  /** Three servers run the whole network on secret shares. */
  MPC(
      false,
      "no one of the three servers learns anything about the input or the answer, but any two"
          + " together can, and a wrong answer is not caught"),

  /** Connectionist Symbolic Pseudo Secrets: the image is convolved with a fresh secret. */
  CSPS(
      true,
      "the server receives the image's exact Fourier magnitudes, from which it can read the label,"
          + " link repeated queries and often rebuild the image; a wrong reply is not caught"),
  /** Split inference: the device runs the first layers and adds noise to their output. */
  SPLIT(
      true,
      "the server receives noisy features, from which it can read the label and rebuild the image,"
          + " closely if the cut is early, the noise is weak or an input is sent again; a wrong"
          + " reply is not caught"),
  /** PP-HDC: the input is encoded as a hypervector under one of a few keys, and hashed. */
  HDC(
      true,
      "the server receives a hashed hypervector, from which it can tell the key, read the label and"
          + " rebuild the input; a wrong reply is not caught");

  private final boolean leaks;
  private final String promise;

  Scheme(boolean leaks, String promise) {
    this.leaks = leaks;
    this.promise = promise;
  }

  /** Whether a caller must accept a leak before this scheme sends anything. */
  public boolean leaks() {
    return leaks;
  }

  /** What the server can and cannot do under this scheme, as a clause. */
  public String promise() {
    return promise;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

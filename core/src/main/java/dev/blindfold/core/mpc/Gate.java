package dev.blindfold.core.mpc;

import dev.blindfold.core.BadInputException;

/**
 * One interactive operation on many shared values at once, and all that the dealer is told of it.
 *
 * @param top for a clamp, it saturates at 2 to this power; for a maximum, the position of the sign
 *     of a difference; for a shift or a spline, {@code top - bits} is how many bits are cut off
 * @param bits how many bits below {@code top} are kept, compared, or pick a knot
 */
public record Gate(Kind kind, int count, int top, int bits) {

  /** A value that enters a gate is below this in size, with room for the gate's rounding. */
  public static final int LIMIT = (1 << 30) - (1 << 8);

  public static final int MIN_TOP = 15;

  /** One more is right only for values that need no clamping, as an input's are. */
  public static final int MAX_TOP = 29;

  /** The most that a clamp keeps. */
  public static final int MAX_BITS = 16;

  public static final int COMPARED_BITS = 24;
  public static final int MAX_COUNT = 1 << 24;

  /** A spline has 2 to one of these powers of knots. */
  public static final int MIN_KNOT_BITS = 5;

  public static final int MAX_KNOT_BITS = 7;

  public enum Kind {
    /**
     * clamp(⌊y / 2^(top − bits)⌋ + 0 or 1, 0, 2^bits). The extra unit is random, and makes the
     * rounding fair.
     */
    CLAMP,
    /**
     * y if it is positive, and otherwise 0; a y within the bits that are left out may give either.
     */
    POSITIVE_PART,
    /** ⌊y / 2^(top − bits)⌋ + 0 or 1, of either sign. It compares nothing, so it is cheap. */
    SHIFT,
    /** The product of two shared values. */
    PRODUCT,
    /**
     * A function of t from 0 to 2^(top − bits), with knots evenly spaced from end to end. One of
     * the two knots around t is taken at random, the nearer more often, and t is put on that knot's
     * line.
     */
    SPLINE,
    /** 1 if y is negative and otherwise 0, exactly, for any y from −2^top to below 2^top. */
    NEGATIVE
  }

  public Gate {
    BadInputException.requireSound(
        count > 0
            && count <= MAX_COUNT
            && bits > 0
            && bits <= top
            && switch (kind) {
              case CLAMP -> top >= MIN_TOP && top <= MAX_TOP + 1 && bits <= MAX_BITS;
              case POSITIVE_PART -> bits == COMPARED_BITS && top < Integer.SIZE;
              case SHIFT -> bits < top && top <= MAX_TOP + 1;
              case NEGATIVE -> bits == top && top < Integer.SIZE;
              case PRODUCT -> bits == 1 && top == 1;
              case SPLINE ->
                  bits >= MIN_KNOT_BITS && bits <= MAX_KNOT_BITS && bits < top && top <= MAX_TOP;
            },
        "a gate has impossible sizes");
  }
}

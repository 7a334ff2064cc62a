/**
 * Attacks on Connectionist Symbolic Pseudo Secrets: the paper's two inversions, and those on the
 * Fourier magnitudes that binding keeps.
 */
@NullMarked
package dev.blindfold.audit.csps;

import org.jspecify.annotations.NullMarked;

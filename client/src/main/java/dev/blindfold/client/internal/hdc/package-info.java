/**
 * Hashed hypervectors on the device, from "PP-HDC: A Privacy-Preserving Inference Framework for
 * Hyperdimensional Computing".
 */
@NullMarked
package dev.blindfold.client.internal.hdc;

import org.jspecify.annotations.NullMarked;

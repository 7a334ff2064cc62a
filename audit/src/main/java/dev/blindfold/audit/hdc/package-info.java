/**
 * Attacks on PP-HDC: the paper's decoder and its count of preimages, and those that find the key
 * and train a decoder for it.
 */
@NullMarked
package dev.blindfold.audit.hdc;

import org.jspecify.annotations.NullMarked;

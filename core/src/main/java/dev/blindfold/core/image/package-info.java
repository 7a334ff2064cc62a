/** Decoding one image, and the preprocessing that training, predicting and auditing share. */
@NullMarked
package dev.blindfold.core.image;

import org.jspecify.annotations.NullMarked;

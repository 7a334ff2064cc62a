/**
 * Training for split inference: a network cut in two or three, with noise and secret channel orders
 * at the first cut.
 */
@NullMarked
package dev.blindfold.train.split;

import org.jspecify.annotations.NullMarked;

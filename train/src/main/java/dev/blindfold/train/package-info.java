/**
 * Training on libtorch: the loop, its checkpoints and the data that it eats. Each scheme has a
 * package that says what to train and how to pack it.
 */
@NullMarked
package dev.blindfold.train;

import org.jspecify.annotations.NullMarked;

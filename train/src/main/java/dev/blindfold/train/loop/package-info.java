/** The loop that trains every network: batches, augmentation, the optimiser and its schedule. */
@NullMarked
package dev.blindfold.train.loop;

import org.jspecify.annotations.NullMarked;

/** Training for PP-HDC: item memories, and class vectors by bundling or by gradient descent. */
@NullMarked
package dev.blindfold.train.hdc;

import org.jspecify.annotations.NullMarked;

/** Packs PP-HDC's item memories and class vectors. */
@NullMarked
package dev.blindfold.compile.hdc;

import org.jspecify.annotations.NullMarked;

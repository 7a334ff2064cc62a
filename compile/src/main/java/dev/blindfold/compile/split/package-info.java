/** Packs a network that is cut in two or three, and cuts an imported one. */
@NullMarked
package dev.blindfold.compile.split;

import org.jspecify.annotations.NullMarked;

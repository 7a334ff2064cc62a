/** Each scheme's costs, and the one place in this module that tells the schemes apart. */
@NullMarked
package dev.blindfold.core.cost.schemes;

import org.jspecify.annotations.NullMarked;

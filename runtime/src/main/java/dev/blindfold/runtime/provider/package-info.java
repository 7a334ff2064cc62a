/** How core finds this module. */
@NullMarked
package dev.blindfold.runtime.provider;

import org.jspecify.annotations.NullMarked;

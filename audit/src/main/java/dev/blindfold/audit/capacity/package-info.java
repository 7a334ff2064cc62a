/** How much a sum of bound pairs can hold. */
@NullMarked
package dev.blindfold.audit.capacity;

import org.jspecify.annotations.NullMarked;

/** What a query costs, estimated from a manifest alone. */
@NullMarked
package dev.blindfold.core.cost;

import org.jspecify.annotations.NullMarked;

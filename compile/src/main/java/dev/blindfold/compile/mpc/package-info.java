/**
 * Compiles a float network for secret shares: fixes every scale, places the gates, and proves that
 * no value overflows.
 */
@NullMarked
package dev.blindfold.compile.mpc;

import org.jspecify.annotations.NullMarked;

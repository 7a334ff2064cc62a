/**
 * The Java side of the benchmarks. The scripts beside this module run it and its peers together.
 */
@NullMarked
package dev.blindfold.bench;

import org.jspecify.annotations.NullMarked;

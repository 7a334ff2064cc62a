/**
 * The {@code blindfold} command. Results go to standard output and progress to standard error; the
 * work itself is done by the other modules.
 */
@NullMarked
package dev.blindfold.cli;

import org.jspecify.annotations.NullMarked;

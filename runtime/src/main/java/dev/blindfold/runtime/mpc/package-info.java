/**
 * The {@code mpc} scheme's leader, follower and dealer, over any pair of streams. What is sent, and
 * when, never depends on a value.
 */
@NullMarked
package dev.blindfold.runtime.mpc;

import org.jspecify.annotations.NullMarked;

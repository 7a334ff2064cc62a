/**
 * The {@code mpc} scheme on the device: mask an input, send it once, and add up two shares of the
 * answer.
 */
@NullMarked
package dev.blindfold.client.internal.mpc;

import org.jspecify.annotations.NullMarked;

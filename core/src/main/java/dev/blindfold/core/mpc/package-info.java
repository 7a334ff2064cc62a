/**
 * What the device and the three servers of the {@code mpc} scheme agree on: the servers' program,
 * and how an input and its answer travel. It is not API.
 */
@NullMarked
package dev.blindfold.core.mpc;

import org.jspecify.annotations.NullMarked;

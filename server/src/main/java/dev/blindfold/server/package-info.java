/**
 * The untrusted host: the Open Inference Protocol over HTTP, in front of a model's server graphs.
 * It keeps no state between requests. With a {@link dev.blindfold.server.Role}, it is one of the
 * three servers of {@code mpc}.
 */
@NullMarked
package dev.blindfold.server;

import org.jspecify.annotations.NullMarked;

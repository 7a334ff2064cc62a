/**
 * The one-time pad scheme on the device. Linear layers run on the server over masked integers, each
 * reply is checked, and everything else runs here. What is sent, and when, never depends on an
 * input's values, and no kernel in this package branches on them.
 */
@NullMarked
package dev.blindfold.client.internal.pad;

import org.jspecify.annotations.NullMarked;

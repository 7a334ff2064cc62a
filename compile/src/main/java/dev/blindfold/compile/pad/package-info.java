/**
 * Compiles a float network for the one-time pad: finds its linear layers, quantises and places
 * them, and cuts the rest into steps for the device.
 */
@NullMarked
package dev.blindfold.compile.pad;

import org.jspecify.annotations.NullMarked;

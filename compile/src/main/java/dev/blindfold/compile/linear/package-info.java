/**
 * Finds a network's linear layers, and writes each as a server runs it: over the integers mod 2³².
 */
@NullMarked
package dev.blindfold.compile.linear;

import org.jspecify.annotations.NullMarked;

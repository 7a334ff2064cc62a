/**
 * Measuring a model: its accuracy and cost, and how close it is to the network that it came from.
 */
@NullMarked
package dev.blindfold.cli.measure;

import org.jspecify.annotations.NullMarked;

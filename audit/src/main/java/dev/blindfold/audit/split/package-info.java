/**
 * Attacks on split inference: the thesis's SRGAN and its three adversaries, and those of a server
 * that holds the device's half of the model.
 */
@NullMarked
package dev.blindfold.audit.split;

import org.jspecify.annotations.NullMarked;

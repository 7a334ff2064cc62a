/**
 * Plays the untrusted server against a model, on this machine: records each observer's view of the
 * device, hands that to the attackers, and has their guesses scored.
 */
@NullMarked
package dev.blindfold.audit;

import org.jspecify.annotations.NullMarked;

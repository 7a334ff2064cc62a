/**
 * The victim's side: its inputs and labels, the recording of its queries, and the scoring of
 * guesses. No attacker may reach this package.
 */
@NullMarked
package dev.blindfold.audit.truth;

import org.jspecify.annotations.NullMarked;

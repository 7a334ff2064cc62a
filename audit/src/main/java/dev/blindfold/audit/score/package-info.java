/** Scores with 95% intervals, and the tests of whether an attacker beats one who sees nothing. */
@NullMarked
package dev.blindfold.audit.score;

import org.jspecify.annotations.NullMarked;

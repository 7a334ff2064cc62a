/** Training and auditing over the values of one setting. */
@NullMarked
package dev.blindfold.audit.sweep;

import org.jspecify.annotations.NullMarked;

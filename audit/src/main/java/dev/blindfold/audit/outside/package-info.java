/** What other products send, brought into the form that attacks work on. */
@NullMarked
package dev.blindfold.audit.outside;

import org.jspecify.annotations.NullMarked;

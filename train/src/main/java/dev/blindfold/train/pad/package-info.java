/** Training for the one-time pad. The network is an ordinary one; the compiler makes it private. */
@NullMarked
package dev.blindfold.train.pad;

import org.jspecify.annotations.NullMarked;

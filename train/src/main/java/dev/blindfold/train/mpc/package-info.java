/** Training for secret shares. The network is an ordinary one; the compiler makes it private. */
@NullMarked
package dev.blindfold.train.mpc;

import org.jspecify.annotations.NullMarked;

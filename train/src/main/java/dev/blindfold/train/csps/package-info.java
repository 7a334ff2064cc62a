/** Training for Connectionist Symbolic Pseudo Secrets: the paper's algorithm 1 and its networks. */
@NullMarked
package dev.blindfold.train.csps;

import org.jspecify.annotations.NullMarked;

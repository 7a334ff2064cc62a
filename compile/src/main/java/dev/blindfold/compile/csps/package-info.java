/** Packs the networks of Connectionist Symbolic Pseudo Secrets. */
@NullMarked
package dev.blindfold.compile.csps;

import org.jspecify.annotations.NullMarked;

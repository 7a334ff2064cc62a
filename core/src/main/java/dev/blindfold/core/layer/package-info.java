/**
 * Linear layers over the integers mod 2³², as the compiler writes them and a server must compute
 * them.
 */
@NullMarked
package dev.blindfold.core.layer;

import org.jspecify.annotations.NullMarked;

/** What a scheme must say to be trained: its settings, its loss and how to pack the result. */
@NullMarked
package dev.blindfold.train.scheme;

import org.jspecify.annotations.NullMarked;

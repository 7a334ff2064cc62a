/** Labelled data sets: recognising and reading their formats, and dividing them into parts. */
@NullMarked
package dev.blindfold.data;

import org.jspecify.annotations.NullMarked;

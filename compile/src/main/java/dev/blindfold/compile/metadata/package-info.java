/** What an exported file, and the files beside it, say about how to use it. */
@NullMarked
package dev.blindfold.compile.metadata;

import org.jspecify.annotations.NullMarked;

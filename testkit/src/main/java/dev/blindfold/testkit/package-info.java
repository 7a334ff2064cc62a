/** What several modules' tests share. */
@NullMarked
package dev.blindfold.testkit;

import org.jspecify.annotations.NullMarked;

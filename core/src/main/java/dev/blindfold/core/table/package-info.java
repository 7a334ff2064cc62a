/**
 * Rows of numbers: reading them from CSV files as people save them, and scaling them for a network.
 */
@NullMarked
package dev.blindfold.core.table;

import org.jspecify.annotations.NullMarked;

/**
 * Pads on disk. A pad is spent only after a file that marks it has been created exclusively and
 * synced, so no crash and no other process can make it appear again.
 */
@NullMarked
package dev.blindfold.client.internal.stock;

import org.jspecify.annotations.NullMarked;

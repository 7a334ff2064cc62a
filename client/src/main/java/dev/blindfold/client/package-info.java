/**
 * The trusted device. {@link dev.blindfold.client.Classifier} is the whole API; it draws and spends
 * every secret itself, so callers never hold one.
 */
@NullMarked
package dev.blindfold.client;

import org.jspecify.annotations.NullMarked;

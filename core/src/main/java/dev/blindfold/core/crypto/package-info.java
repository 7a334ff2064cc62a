/**
 * Keystreams, key derivation and named public keys, for the modules that hold secrets. It is not
 * API.
 */
@NullMarked
package dev.blindfold.core.crypto;

import org.jspecify.annotations.NullMarked;

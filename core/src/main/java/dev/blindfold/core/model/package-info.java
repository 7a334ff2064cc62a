/**
 * The model folder: a {@code client/} half for the device and a {@code server/} half for the host,
 * each with a checksummed JSON manifest.
 */
@NullMarked
package dev.blindfold.core.model;

import org.jspecify.annotations.NullMarked;

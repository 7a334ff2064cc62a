/**
 * Connectionist Symbolic Pseudo Secrets on the device, from "Deploying Convolutional Networks on
 * Untrusted Platforms Using 2D Holographic Reduced Representations".
 */
@NullMarked
package dev.blindfold.client.internal.csps;

import org.jspecify.annotations.NullMarked;

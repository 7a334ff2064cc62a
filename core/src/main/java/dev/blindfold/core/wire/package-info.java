/**
 * The Open Inference Protocol's request and reply bodies, with Triton's binary tensor extension.
 */
@NullMarked
package dev.blindfold.core.wire;

import org.jspecify.annotations.NullMarked;

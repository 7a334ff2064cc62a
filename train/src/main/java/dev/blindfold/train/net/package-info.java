/**
 * Networks, described once as {@link dev.blindfold.train.net.Layer}s and lowered both to libtorch
 * and to ONNX.
 */
@NullMarked
package dev.blindfold.train.net;

import org.jspecify.annotations.NullMarked;

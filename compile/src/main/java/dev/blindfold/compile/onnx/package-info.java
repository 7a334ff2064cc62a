/** Reading and writing ONNX's protocol buffers. */
@NullMarked
package dev.blindfold.compile.onnx;

import org.jspecify.annotations.NullMarked;

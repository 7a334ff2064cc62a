/** From float ONNX networks, trained here or imported, to a model folder. */
@NullMarked
package dev.blindfold.compile;

import org.jspecify.annotations.NullMarked;

/** The only user of ONNX Runtime: it runs graphs for the device, the server and the compiler. */
@NullMarked
package dev.blindfold.runtime;

import org.jspecify.annotations.NullMarked;

/**
 * What the device and the server share: tensors, the {@link dev.blindfold.core.Backend} that runs a
 * graph on them, and the errors that users see. Nothing here holds a secret.
 */
@NullMarked
package dev.blindfold.core;

import org.jspecify.annotations.NullMarked;

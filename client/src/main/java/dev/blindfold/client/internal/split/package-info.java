/** Split inference with added noise on the device, from the thesis "Privacy in Deep Learning". */
@NullMarked
package dev.blindfold.client.internal.split;

import org.jspecify.annotations.NullMarked;

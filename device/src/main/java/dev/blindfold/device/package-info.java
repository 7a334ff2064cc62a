/**
 * The commands that a device needs, and what every command shares. They load neither libtorch nor
 * the server, and are the whole of the client-only archive. This is not API.
 */
@NullMarked
package dev.blindfold.device;

import org.jspecify.annotations.NullMarked;

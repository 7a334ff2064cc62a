/**
 * What the other Blindfold modules borrow from the client. It is not API and may change in any
 * release.
 */
@NullMarked
package dev.blindfold.client.internal;

import org.jspecify.annotations.NullMarked;

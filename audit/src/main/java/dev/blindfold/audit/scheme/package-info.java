/** What each scheme brings to an audit: its observers, attacks and controls. */
@NullMarked
package dev.blindfold.audit.scheme;

import org.jspecify.annotations.NullMarked;

/** What an audit found, and the limits that a release gate holds it to. */
@NullMarked
package dev.blindfold.audit.result;

import org.jspecify.annotations.NullMarked;

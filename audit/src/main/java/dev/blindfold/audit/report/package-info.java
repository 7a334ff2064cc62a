/** An audit's results as one self-contained HTML page, and as JSON. */
@NullMarked
package dev.blindfold.audit.report;

import org.jspecify.annotations.NullMarked;

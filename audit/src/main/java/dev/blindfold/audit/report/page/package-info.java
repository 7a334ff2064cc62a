/**
 * The HTML pages. Their jte templates, in {@code src/main/jte}, are compiled into this package and
 * escape every value by its context.
 */
@NullMarked
package dev.blindfold.audit.report.page;

import org.jspecify.annotations.NullMarked;

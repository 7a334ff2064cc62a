/**
 * What a CSPS device achieves without its server, which says whether the server's work buys
 * anything.
 */
@NullMarked
package dev.blindfold.audit.control;

import org.jspecify.annotations.NullMarked;

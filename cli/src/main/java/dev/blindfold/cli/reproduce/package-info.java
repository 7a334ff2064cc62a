/**
 * The three papers' tables and figures, measured again. A lab trains, scores and audits each model
 * once and keeps a small record of it, and every table is made from those records.
 */
@NullMarked
package dev.blindfold.cli.reproduce;

import org.jspecify.annotations.NullMarked;

/** Unsupervised methods: the five clusterings of the CSPS paper's table 4, and UMAP. */
@NullMarked
package dev.blindfold.audit.cluster;

import org.jspecify.annotations.NullMarked;

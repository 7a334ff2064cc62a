package dev.blindfold.core;

/** Something to classify: an {@code Image}, or a {@code Row} of a table. */
public interface Input {}

package dev.blindfold.core.model;

import java.util.List;

/** Everything that the host is told: its graphs, and nothing of what they mean. */
public record ServerManifest(List<GraphSpec> graphs) {}

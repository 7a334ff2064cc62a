package dev.blindfold.runtime.provider;

import dev.blindfold.core.GraphRuntime;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.LocalRoles;
import dev.blindfold.runtime.LocalBackend;
import dev.blindfold.runtime.mpc.EmbeddedRoles;
import java.util.function.Function;

/** What {@link GraphRuntime#find} finds. */
public final class LocalRuntime implements GraphRuntime {

  @Override
  public Graphs open(Function<String, byte[]> graphs, int threads) {
    return new LocalBackend(graphs, threads);
  }

  @Override
  public LocalRoles roles(Function<String, byte[]> files) {
    return new EmbeddedRoles(files);
  }
}

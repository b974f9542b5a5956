package org.twinexp.engine;

import org.twinexp.engine.tables.FixedBaseChoice;
import org.twinexp.lanes.Timing;

/**
 * What an operator decides about the engine.
 *
 * @param timing that of products and fixed bases; batches always run in constant time
 * @param cacheBytes the memory for tables that are kept between requests
 */
public record EngineSettings(
    int threads, Timing timing, FixedBaseChoice fixedBaseMethod, long cacheBytes) {

  public EngineSettings {
    if (threads < 1) {
      throw new IllegalArgumentException("twinexp.threads must be at least 1");
    }
    if (cacheBytes < 0) {
      throw new IllegalArgumentException("twinexp.cache.size must not be negative");
    }
    if (timing == Timing.CONSTANT && fixedBaseMethod == FixedBaseChoice.M0M1) {
      throw new IllegalArgumentException(
          "twinexp.fixed-base-method=m0m1 cannot run in constant time: choose comb or radix");
    }
  }
}

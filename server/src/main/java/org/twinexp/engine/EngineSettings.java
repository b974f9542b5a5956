package org.twinexp.engine;

import org.twinexp.engine.tables.FixedBaseChoice;

/**
 * What an operator decides about the engine.
 *
 * @param cacheBytes the memory for tables that are kept between requests
 */
public record EngineSettings(int threads, FixedBaseChoice fixedBaseMethod, long cacheBytes) {

  public EngineSettings {
    if (threads < 1) {
      throw new IllegalArgumentException("twinexp.threads must be at least 1");
    }
    if (cacheBytes < 0) {
      throw new IllegalArgumentException("twinexp.cache.size must not be negative");
    }
  }
}

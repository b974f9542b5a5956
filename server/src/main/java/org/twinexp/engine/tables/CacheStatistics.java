package org.twinexp.engine.tables;

import java.util.List;
import java.util.function.LongSupplier;

/**
 * A snapshot of the table cache. Hits and misses count a base once for each request.
 *
 * @param hits the bases that a kept table has served
 * @param misses the bases that none has served, because the cache has no room for their table
 * @param builds the tables built so far, kept or not
 * @param namedPowers for each named base, a live count of the powers that requests ask of it
 */
public record CacheStatistics(
    long tables, long bytes, long hits, long misses, long builds, List<LongSupplier> namedPowers) {}

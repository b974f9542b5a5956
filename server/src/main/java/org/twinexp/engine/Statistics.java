package org.twinexp.engine;

import org.twinexp.engine.tables.CacheStatistics;

/**
 * A snapshot of the engine, for metrics.
 *
 * @param threads the threads that compute
 * @param jobs the jobs started and not yet finished
 * @param runningTasks the parts of those jobs that a thread has begun
 */
public record Statistics(int threads, int jobs, int runningTasks, CacheStatistics cache) {}

package org.twinexp.engine.planning;

import java.util.List;
import org.twinexp.algorithm.Batches;

/** Cuts independent work into tasks, for so many threads. */
record Tasks(int threads) {
  private static final double MIN_SECONDS = 0.001;
  private static final double MAX_SECONDS = 0.01;
  private static final int TASKS_PER_THREAD = 4;

  /**
   * Returns how many of {@code count} items go into one task: whole passes, enough to outweigh the
   * setting up, and few enough for all threads to finish together.
   */
  int most(int count, int width, double passSeconds) {
    int evenShare = Batches.ceilDiv(count, width * threads * TASKS_PER_THREAD);
    double passes = Math.max(MIN_SECONDS / passSeconds, evenShare);
    return width * (int) Math.max(1, Math.min(passes, MAX_SECONDS / passSeconds));
  }

  /**
   * Returns the terms of the task that starts at {@code first}. All its passes take as long as the
   * first, so it ends early where the exponents become shorter.
   */
  List<Term> next(List<Term> terms, int first, int width, double passSeconds) {
    int last = Math.min(first + most(terms.size(), width, passSeconds), terms.size());
    int end = first + width;
    while (end < last && 8 * terms.get(end).length() > 7 * terms.get(first).length()) {
      end += width;
    }
    return Batches.slice(terms, first, end - first);
  }
}

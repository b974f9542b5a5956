package org.twinexp.lanes;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps the cheapest of the candidates that it is offered, the first among equals. */
public final class Cheapest<T> {
  private @Nullable T best;
  private double seconds = Double.POSITIVE_INFINITY;

  public void offer(T candidate, double candidateSeconds) {
    if (candidateSeconds < seconds) {
      best = candidate;
      seconds = candidateSeconds;
    }
  }

  public Optional<T> get() {
    return Optional.ofNullable(best);
  }

  /** Returns infinity if there was no candidate. */
  public double seconds() {
    return seconds;
  }
}

package org.twinexp.engine;

import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.twinexp.engine.planning.NoInverseException;

/**
 * A planned request. Nothing is computed until it is started.
 *
 * @param seconds the estimated work, in seconds of one core
 * @param spent gives the seconds that threads have spent on it so far, to within a few milliseconds
 */
public record Job(
    double seconds, DoubleSupplier spent, Supplier<CompletableFuture<List<BigInteger>>> starter) {
  /**
   * Queues the work and returns at once. Cancelling the future, or completing it in any other way,
   * stops the work. It fails with {@link NoInverseException} if an exponent is negative and its
   * base has no inverse.
   */
  public CompletableFuture<List<BigInteger>> start() {
    return starter.get();
  }
}

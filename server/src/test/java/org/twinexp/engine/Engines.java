package org.twinexp.engine;

import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.twinexp.backend.RealBackend;
import org.twinexp.engine.tables.FixedBaseChoice;
import org.twinexp.lanes.Backend;

/** Makes engines for tests, and waits for them. */
public final class Engines {
  public static final long CACHE_BYTES = 64 << 20;

  private Engines() {}

  public static Engine on(Backend backend, int threads) {
    return on(backend, new EngineSettings(threads, FixedBaseChoice.AUTO, CACHE_BYTES));
  }

  public static Engine on(Backend backend, EngineSettings settings) {
    return new Engine(backend, RealBackend.gmp(), settings);
  }

  public static List<BigInteger> run(Job job) {
    return job.start().orTimeout(2, TimeUnit.MINUTES).join();
  }

  /** Waits until no job is left, tables being built in the background included. */
  public static void settle(Engine engine) {
    waitUntil(() -> engine.statistics().jobs() == 0 && engine.statistics().runningTasks() == 0);
  }

  public static void waitUntil(BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("the condition never came true");
      }
      LockSupport.parkNanos(200_000);
    }
  }
}

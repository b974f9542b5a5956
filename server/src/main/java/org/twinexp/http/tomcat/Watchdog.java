package org.twinexp.http.tomcat;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Runs checks four times a second: that of each open exchange, and that for idle connections. */
public final class Watchdog implements AutoCloseable {
  private static final long INSPECTION_MILLIS = 250;

  private final Set<Runnable> checks = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService inspector =
      Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("watchdog-"));

  @SuppressWarnings("FutureReturnValueIgnored")
  public Watchdog() {
    inspector.scheduleWithFixedDelay(
        this::inspect, INSPECTION_MILLIS, INSPECTION_MILLIS, TimeUnit.MILLISECONDS);
  }

  void watch(Runnable check) {
    checks.add(check);
  }

  void forget(Runnable check) {
    checks.remove(check);
  }

  private void inspect() {
    for (Runnable check : checks) {
      try {
        check.run();
      } catch (RuntimeException | OutOfMemoryError e) {
        // An exception that escaped would end all inspections.
        FailureLog.log(e);
      }
    }
  }

  @Override
  public void close() {
    inspector.shutdownNow();
  }
}

package org.twinexp.http;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.twinexp.engine.Calculator;
import org.twinexp.engine.Statistics;
import org.twinexp.http.admission.Admission;
import org.twinexp.http.wire.Refusal.Reason;
import org.twinexp.http.wire.Route;

/** The server's meters. Every label comes from a fixed list, never from a request. */
final class Metrics {
  private static final Duration[] LATENCY_BUCKETS =
      LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 120_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private record RouteMeters(Counter powers, Counter work, Timer latency) {}

  private final MeterRegistry registry;
  private final Calculator engine;
  private final Map<Route, RouteMeters> routes = new EnumMap<>(Route.class);

  Metrics(MeterRegistry registry, Calculator engine, Admission admission) {
    this.registry = registry;
    this.engine = engine;
    for (Route route : Route.values()) {
      routes.put(
          route,
          new RouteMeters(
              registry.counter("twinexp.powers", "route", label(route)),
              registry.counter("twinexp.work.seconds", "route", label(route)),
              Timer.builder("twinexp.latency")
                  .tag("route", label(route))
                  .serviceLevelObjectives(LATENCY_BUCKETS)
                  .register(registry)));
    }
    for (Reason reason : Reason.values()) {
      refusals(reason).increment(0);
    }

    Gauge.builder("twinexp.backend", () -> 1).tag("name", engine.backend()).register(registry);
    Gauge.builder("twinexp.queue.work.seconds", admission::queuedSeconds).register(registry);
    Gauge.builder("twinexp.queue.bytes", admission::bytesInFlight).register(registry);
    gauge("twinexp.queue.jobs", Statistics::jobs);
    gauge("twinexp.threads", Statistics::threads);
    gauge("twinexp.running.tasks", Statistics::runningTasks);
    gauge("twinexp.cache.tables", now -> now.cache().tables());
    gauge("twinexp.cache.bytes", now -> now.cache().bytes());
    counter("twinexp.cache.hits", now -> now.cache().hits());
    counter("twinexp.cache.misses", now -> now.cache().misses());
    counter("twinexp.cache.builds", now -> now.cache().builds());
    List<LongSupplier> named = engine.statistics().cache().namedPowers();
    for (int i = 0; i < named.size(); i++) {
      FunctionCounter.builder("twinexp.cache.named.powers", named.get(i), LongSupplier::getAsLong)
          .tag("index", Integer.toString(i))
          .register(registry);
    }
  }

  void computed(Route route, int powers, double workSeconds, long latencyNanos) {
    RouteMeters meters = Objects.requireNonNull(routes.get(route));
    meters.powers().increment(powers);
    meters.work().increment(workSeconds);
    meters.latency().record(latencyNanos, TimeUnit.NANOSECONDS);
  }

  void refused(Reason reason) {
    refusals(reason).increment();
  }

  private Counter refusals(Reason reason) {
    return registry.counter("twinexp.refusals", "reason", label(reason));
  }

  private void gauge(String name, ToDoubleFunction<Statistics> value) {
    Gauge.builder(name, () -> value.applyAsDouble(engine.statistics())).register(registry);
  }

  private void counter(String name, ToDoubleFunction<Statistics> value) {
    FunctionCounter.builder(name, engine, it -> value.applyAsDouble(it.statistics()))
        .register(registry);
  }

  private static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}

package org.twinexp.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.twinexp.backend.RealBackend;

/**
 * Runs JMH benchmarks in turn, several times over, and keeps the median time of each.
 *
 * <p>A neighbour on a shared machine slows the baseline's scalar code by other amounts than a
 * kernel, for seconds at a time. So rounds that follow each other would all be off alike.
 * Everything runs in this JVM, as in a server, and the first pass warms it.
 */
final class Passes {
  private final RealBackend backend;
  private final int count;
  private final List<Timed> added = new ArrayList<>();

  /** One benchmark with its parameters. */
  static final class Timed {
    private final Options options;
    private final List<Double> times = new ArrayList<>();

    private Timed(Options options) {
      this.options = options;
    }

    /** Has a value after {@link Passes#run}. */
    double seconds() {
      return Markdown.median(times.stream().mapToDouble(Double::doubleValue).toArray());
    }
  }

  Passes(RealBackend backend, int count) {
    this.backend = backend;
    this.count = count;
  }

  Timed add(Class<?> benchmarks, String name, Map<String, ?> parameters) {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(benchmarks.getName() + "." + name + "$")
            .param("backend", backend.name())
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.SECONDS)
            .forks(0)
            .warmupIterations(0)
            .measurementIterations(1)
            .measurementTime(TimeValue.milliseconds(250))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    parameters.forEach((key, value) -> options.param(key, value.toString()));
    Timed timed = new Timed(options.build());
    added.add(timed);
    return timed;
  }

  /** Times all that was added since the last call. */
  void run() throws RunnerException {
    for (int pass = 0; pass < count; pass++) {
      for (Timed timed : added) {
        timed.times.add(new Runner(timed.options).runSingle().getPrimaryResult().getScore());
      }
    }
    added.clear();
  }
}

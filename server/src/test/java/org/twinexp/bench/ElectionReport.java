package org.twinexp.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.twinexp.backend.RealBackend;
import org.twinexp.engine.Election;
import org.twinexp.engine.Engine;
import org.twinexp.engine.Engines;
import org.twinexp.engine.Formulas;
import org.twinexp.engine.IndexedTerm;
import org.twinexp.engine.Job;
import org.twinexp.engine.tables.CacheStatistics;
import org.twinexp.engine.tables.KnownBase;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Secrecy;

/**
 * Follows an engine with default settings through an election, at 3072 bits. Work is the processor
 * time of the engine's threads, building included, in multiples of one power of a batch. A batch
 * runs between any two ballots, so a drift of the machine falls on both alike.
 */
final class ElectionReport {
  private static final int STRETCHES = 3;
  private static final int BALLOTS = 100;

  private final RealBackend backend;
  private final Numbers numbers = new Numbers(13);
  private final Workload powers = Workload.of("3072/3071", 100);
  private final Election election = new Election(numbers, powers.modulus(), 100);

  ElectionReport(RealBackend backend) {
    this.backend = backend;
  }

  void print() {
    single();
    Markdown.table(
        "300 ballots of 100: median powers' time a ballot (tables built)",
        "Ballots",
        "Bases",
        "First ballot",
        "1–100",
        "101–200",
        "201–300",
        "Cache",
        "Hits");
    for (boolean drafted : new boolean[] {true, false}) {
      follow(drafted, "not named", List.of());
      follow(drafted, "named", election.named());
    }
    follow(
        true,
        "two elections named",
        Stream.of(election.withOtherKeys(), election).flatMap(e -> e.named().stream()).toList());
  }

  private void single() {
    Markdown.table("Single requests, with named bases", "Request", "Powers' time");
    Election small = new Election(numbers, powers.modulus(), 10);
    List<List<IndexedTerm>> oneExponent =
        IntStream.range(0, 100).mapToObj(i -> List.of(new IndexedTerm(i, 0))).toList();
    try (Engine engine = Workload.engine(backend, 256 << 20)) {
      engine.prepare(small.named());
      Supplier<List<Formulas>> shared =
          () ->
              List.of(
                  new Formulas(
                      powers.modulus(),
                      Numbers.list(100, () -> numbers.uniform(3071)),
                      List.of(numbers.uniform(3071)),
                      oneExponent));
      Markdown.row("100 bases with one exponent", Markdown.ratio(median(engine, shared, 21, 100)));
      for (boolean drafted : new boolean[] {true, false}) {
        String name = "Ballot of 10, " + (drafted ? "drafted" : "not drafted");
        Markdown.row(name, Markdown.ratio(median(engine, () -> small.ballot(drafted), 21, 32)));
      }
    }
  }

  private void follow(boolean drafted, String naming, List<KnownBase> named) {
    try (Engine engine = Workload.engine(backend, 256 << 20)) {
      engine.prepare(named);
      Supplier<List<Formulas>> ballots = () -> election.ballot(drafted);
      List<String> cells = new ArrayList<>(List.of(drafted ? "drafted" : "not drafted", naming));
      long built = engine.statistics().cache().builds();
      cells.add(Markdown.ratio(median(engine, ballots, 1, 32)));
      for (int stretch = 0; stretch < STRETCHES; stretch++) {
        double work = median(engine, ballots, stretch == 0 ? BALLOTS - 1 : BALLOTS, 8);
        long builds = engine.statistics().cache().builds();
        cells.add(Markdown.ratio(work) + " (" + (builds - built) + ")");
        built = builds;
      }
      CacheStatistics cache = engine.statistics().cache();
      cells.add(Markdown.kilobytes(cache.bytes() >> 10));
      cells.add(100 * cache.hits() / (cache.hits() + cache.misses()) + "%");
      Markdown.row(cells.toArray(String[]::new));
    }
  }

  private double median(Engine engine, Supplier<List<Formulas>> ballots, int count, int batch) {
    double[] ratios = new double[count];
    Workload few = powers.first(batch);
    for (int i = 0; i < count; i++) {
      double baseline =
          work(
              engine,
              List.of(engine.batch(few.modulus(), few.bases(), few.exponents(), Secrecy.EXPONENT)));
      ratios[i] =
          batch
              * work(
                  engine,
                  ballots.get().stream()
                      .map(request -> request.plan(engine, Secrecy.EXPONENT))
                      .toList())
              / baseline;
    }
    return Markdown.median(ratios);
  }

  private static double work(Engine engine, List<Job> jobs) {
    long before = engineNanos();
    jobs.forEach(job -> job.start().join());
    Engines.settle(engine);
    return engineNanos() - (double) before;
  }

  private static long engineNanos() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return Stream.of(threads.getThreadInfo(threads.getAllThreadIds()))
        .filter(thread -> thread != null && thread.getThreadName().startsWith("twinexp-engine"))
        .mapToLong(thread -> threads.getThreadCpuTime(thread.getThreadId()))
        .sum();
  }
}

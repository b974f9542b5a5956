package org.twinexp.bench;

import static org.twinexp.bench.Markdown.ratio;
import static org.twinexp.bench.Markdown.row;
import static org.twinexp.bench.Markdown.table;
import static org.twinexp.bench.Markdown.time;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;
import org.twinexp.backend.RealBackend;
import org.twinexp.bench.Passes.Timed;
import org.twinexp.engine.tables.FixedBaseChoice;
import org.twinexp.lanes.Secrecy;

/** Runs the JMH benchmarks and prints them as speed-ups. */
final class JmhReport {
  private static final List<String> SIZES =
      List.of("2048/2047", "2048/224", "3072/3071", "3072/256", "4096/256");
  private static final List<Integer> KILOBYTES = List.of(64, 256, 1024, 4096, 16_384, 65_536);
  private static final List<FixedBaseChoice> CHOICES =
      List.of(FixedBaseChoice.COMB, FixedBaseChoice.RADIX, FixedBaseChoice.M0M1);

  /** A batch's time for a power does not depend on N, so the grid stops it here. */
  private static final int LARGEST_BATCH = 256;

  private final RealBackend backend;
  private final boolean full;
  private final Passes passes;

  JmhReport(RealBackend backend, boolean full) {
    this.backend = backend;
    this.full = full;
    this.passes = new Passes(backend, full ? 9 : 3);
  }

  void batch() throws RunnerException {
    table("Batch of 256 in process, 3072/3071", "mpz_powm", "A power", "Speed-up");
    Timed baseline = baseline("3072/3071");
    Timed batch = cell("batch", "3072/3071", 256);
    passes.run();
    double each = batch.seconds() / 256;
    row(time(baseline.seconds()), time(each), ratio(baseline.seconds() / each));
  }

  void grid() throws RunnerException {
    table(
        "Grid, speed-up over mpz_powm",
        "Bits",
        "N",
        "mpz_powm",
        "Batch",
        "Algorithm 1",
        "Product",
        "Algorithm 3.1",
        "Fixed base");
    record Line(String size, int count, Timed baseline, List<Timed> cells) {}
    List<Line> lines = new ArrayList<>();
    for (String size : SIZES) {
      Timed baseline = baseline(size);
      for (int count : full ? List.of(100, 1000, 10_000) : List.of(100)) {
        Stream<String> names =
            Stream.of("batch", "algorithm1", "product", "algorithm31", "fixedBase")
                .skip(count > LARGEST_BATCH ? 1 : 0);
        lines.add(new Line(size, count, baseline, names.map(n -> cell(n, size, count)).toList()));
      }
    }
    passes.run();
    for (Line line : lines) {
      double baseline = line.baseline().seconds();
      List<String> texts = new ArrayList<>(List.of(line.size(), "" + line.count(), time(baseline)));
      if (line.count() > LARGEST_BATCH) {
        texts.add("");
      }
      line.cells().forEach(cell -> texts.add(ratio(baseline * line.count() / cell.seconds())));
      row(texts.toArray(String[]::new));
    }
  }

  void tableSizes(Path plotFile) throws RunnerException, IOException {
    Plot plot = new Plot(List.of("comb", "radix R", "m0m1"));
    for (String size : full ? List.of("3072/256", "3072/3071") : List.of("3072/256")) {
      tableSizes(size, plot);
    }
    plot.write(plotFile);
    System.err.println("Plot: " + plotFile);
  }

  private void tableSizes(String size, Plot plot) throws RunnerException {
    table(
        "Fixed base by table size, " + size + ", speed-up over mpz_powm",
        "At most",
        "mpz_powm",
        "Comb",
        "Radix R",
        "m0m1");
    Workload work = Workload.of(size, 1);
    int entryBytes = backend.get().prices(work.modulus(), Secrecy.NONE).entryBytes();
    record Place(int kilobytes, FixedBaseChoice choice) {}
    record Point(double bytes, Timed power) {}
    Map<Place, Point> points = new HashMap<>();
    Timed baseline = baseline(size);
    for (int kilobytes : KILOBYTES) {
      for (FixedBaseChoice choice : CHOICES) {
        Map<String, ?> parameters = Map.of("size", size, "choice", choice, "kilobytes", kilobytes);
        TableSizeBenchmark.best(backend, work, choice, kilobytes)
            .map(method -> (double) method.entries() * entryBytes)
            .map(
                bytes ->
                    new Point(bytes, passes.add(TableSizeBenchmark.class, "power", parameters)))
            .ifPresent(point -> points.put(new Place(kilobytes, choice), point));
      }
    }
    passes.run();

    plot.panel(size + " bits, " + backend.get().name());
    for (int kilobytes : KILOBYTES) {
      List<String> texts =
          new ArrayList<>(List.of(Markdown.kilobytes(kilobytes), time(baseline.seconds())));
      for (FixedBaseChoice choice : CHOICES) {
        Point point = points.get(new Place(kilobytes, choice));
        if (point == null) {
          texts.add("");
        } else {
          double speedUp = baseline.seconds() / point.power().seconds();
          texts.add(ratio(speedUp));
          plot.point(CHOICES.indexOf(choice), point.bytes(), 1 / speedUp);
        }
      }
      row(texts.toArray(String[]::new));
    }
  }

  void shuffle() throws RunnerException {
    table(
        String.format(
            Locale.ROOT,
            "Shuffle of %d ciphertexts, %s",
            ShuffleBenchmark.N,
            ShuffleBenchmark.LONG),
        "Step",
        "mpz_powm, scaled from single powers",
        "Engine",
        "Speed-up");
    Timed longPower = baseline(ShuffleBenchmark.LONG);
    Timed shortPower = baseline(ShuffleBenchmark.SHORT);
    List<Timed> engine =
        ShuffleBenchmark.STEPS.stream()
            .map(step -> passes.add(ShuffleBenchmark.class, step.name(), Map.of()))
            .toList();
    passes.run();
    for (int i = 0; i < engine.size(); i++) {
      ShuffleBenchmark.Step step = ShuffleBenchmark.STEPS.get(i);
      double baseline =
          step.longPowers() * longPower.seconds() + step.shortPowers() * shortPower.seconds();
      double seconds = engine.get(i).seconds();
      row(step.name(), time(baseline), time(seconds), ratio(baseline / seconds));
    }
  }

  private Timed baseline(String size) {
    return cell("mpzPowm", size, 16);
  }

  private Timed cell(String name, String size, int count) {
    return passes.add(GridBenchmark.class, name, Map.of("size", size, "count", count));
  }
}

package org.twinexp.bench;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.twinexp.bench.Markdown.row;
import static org.twinexp.bench.Markdown.table;
import static org.twinexp.bench.Markdown.time;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.twinexp.lanes.Backend;
import org.twinexp.lanes.Bank;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Secrecy;

/**
 * Looks for time that depends on data, by comparing fixed operands with random ones, as in Reparaz,
 * Balasch and Verbauwhede, "Dude, is my code constant time?".
 *
 * <p>A sample is eight windows of a power: each five squarings, a select and a multiplication. A
 * coin decides each sample's class, so that a drift of the machine falls on both alike.
 */
final class KernelReport {
  private static final int SAMPLES = 20_000;
  private static final int WINDOWS = 8;
  private static final int ENTRIES = 32;

  /** Interruptions lie above this quantile. */
  private static final double KEPT = 0.9;

  private final Backend backend;
  private final Numbers numbers = new Numbers(7);
  private final BigInteger modulus = numbers.odd(3072);

  KernelReport(Backend backend) {
    this.backend = backend;
  }

  void print() {
    table(
        "Fixed against random operands, 3072 bits",
        "Fixed operand",
        "Fixed",
        "Random",
        "Ratio",
        "Welch's t");
    compare("0, all digits 0", () -> ZERO, false);
    compare("1, all digits 0", () -> ONE, false);
    compare("Random too, as a control", () -> numbers.uniform(3071), true);
  }

  private void compare(String name, Supplier<BigInteger> fixed, boolean control) {
    double[][] seconds = new double[2][SAMPLES];
    int[] counts = new int[2];
    try (Lanes lanes = backend.open(modulus, Secrecy.BOTH, () -> {})) {
      Bank sources = lanes.newBank(2);
      Bank table = lanes.newBank(ENTRIES);
      Register result = lanes.newRegister();
      Register factor = lanes.newRegister();
      int[][] digits = new int[WINDOWS][lanes.width()];
      for (int sample = 0; sample < SAMPLES; sample++) {
        // Both classes are set up by the same steps, and then use the same memory.
        int random = numbers.below(2);
        lanes.load(sources.get(0), Collections.nCopies(lanes.width(), fixed.get()));
        lanes.load(sources.get(1), Numbers.list(lanes.width(), () -> numbers.uniform(3071)));
        int[] choice = new int[lanes.width()];
        Arrays.fill(choice, random);
        lanes.select(result, sources, 0, 2, choice);
        for (int entry = 0; entry < ENTRIES; entry++) {
          lanes.copy(table.get(entry), result);
        }
        int scale = control ? 1 : random;
        List.of(digits).forEach(row -> Arrays.setAll(row, lane -> scale * numbers.below(ENTRIES)));
        lanes.flush();

        long start = System.nanoTime();
        for (int[] window : digits) {
          lanes.square(result, 5);
          lanes.select(factor, table, 0, ENTRIES, window);
          lanes.multiply(result, result, factor);
        }
        lanes.flush();
        seconds[random][counts[random]++] = (System.nanoTime() - start) * 1e-9;
      }
    }
    Arrays.setAll(
        seconds, kind -> Arrays.stream(seconds[kind], 0, counts[kind]).sorted().toArray());
    double limit = Math.max(quantile(seconds[0]), quantile(seconds[1]));
    Moments a = Moments.below(limit, seconds[0]);
    Moments b = Moments.below(limit, seconds[1]);
    double t = (a.mean() - b.mean()) / Math.sqrt(a.varianceOfMean() + b.varianceOfMean());
    String ratio = String.format(Locale.ROOT, "%.4f", a.mean() / b.mean());
    row(name, time(a.mean()), time(b.mean()), ratio, String.format(Locale.ROOT, "%.1f", t));
  }

  private static double quantile(double[] sorted) {
    return sorted[(int) (KEPT * sorted.length)];
  }

  private record Moments(double mean, double varianceOfMean) {
    static Moments below(double limit, double[] samples) {
      double[] kept = Arrays.stream(samples).filter(x -> x <= limit).toArray();
      double mean = Arrays.stream(kept).sum() / kept.length;
      double squares = Arrays.stream(kept).map(x -> (x - mean) * (x - mean)).sum();
      return new Moments(mean, squares / (kept.length - 1) / kept.length);
    }
  }
}

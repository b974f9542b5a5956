package org.twinexp.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;

/** Prints figures as docs/benchmarks.md shows them. */
final class Markdown {
  private Markdown() {}

  static void table(String title, String... columns) {
    System.out.println("\n### " + title + "\n");
    row(columns);
    System.out.println("|---".repeat(columns.length) + "|");
  }

  static void row(String... cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }

  static double median(double... values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  static String ratio(double value) {
    return new BigDecimal(value).round(new MathContext(value < 1 ? 2 : 3)).toPlainString();
  }

  static String time(double seconds) {
    if (seconds >= 1) {
      return ratio(seconds) + " s";
    }
    return seconds >= 1e-3 ? ratio(seconds * 1e3) + " ms" : ratio(seconds * 1e6) + " µs";
  }

  static String kilobytes(long count) {
    return count < 1024 ? count + " kB" : count / 1024 + " MB";
  }
}

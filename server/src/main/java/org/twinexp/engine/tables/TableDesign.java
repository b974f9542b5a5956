package org.twinexp.engine.tables;

import org.twinexp.algorithm.Batches;
import org.twinexp.algorithm.FixedBaseMethod;
import org.twinexp.lanes.Arithmetic;

/** A fixed-base method in some arithmetic, with what it will take in memory and time. */
public record TableDesign(Arithmetic arithmetic, FixedBaseMethod method) {

  long bytes() {
    return (long) method.entries() * arithmetic.prices().entryBytes();
  }

  public double buildSeconds() {
    int tasks = 1 + Batches.ceilDiv(method.rows(), arithmetic.width());
    return arithmetic.seconds(method.buildCost(arithmetic.width()))
        + tasks * arithmetic.prices().open();
  }

  /** Estimates one pass whose lanes read so many different tables. */
  public double passSeconds(int length, int tables) {
    int width = arithmetic.width();
    return arithmetic.seconds(
        method.passCost(length, width).plus(method.mixingCost(length, width, tables)));
  }

  /** Estimates so many powers in all, from so many tables that are ready. */
  public double useSeconds(int length, int count, int tables) {
    int passes = Batches.ceilDiv(count, arithmetic.width());
    return passes * passSeconds(length, Batches.ceilDiv(tables, passes));
  }

  /** Estimates one of so many powers, where other tables fill the lanes that those leave. */
  double secondsPerPower(int length, int count) {
    return passSeconds(length, Batches.ceilDiv(arithmetic.width(), count)) / arithmetic.width();
  }
}

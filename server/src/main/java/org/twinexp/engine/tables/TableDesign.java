package org.twinexp.engine.tables;

import java.math.BigInteger;
import org.twinexp.algorithm.Batches;
import org.twinexp.algorithm.FixedBaseMethod;
import org.twinexp.lanes.Arithmetic;
import org.twinexp.lanes.Backend;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Prices;
import org.twinexp.lanes.Timing;

/** A fixed-base method on one back end, with what it will take in memory and time. */
public record TableDesign(Backend backend, FixedBaseMethod method, Prices prices, Timing timing) {
  /** A gather from several tables takes about as long as this many from one. */
  private static final int MIXED_GATHER = 3;

  public Arithmetic on(BigInteger modulus) {
    return new Arithmetic(backend, modulus, timing, prices);
  }

  long bytes() {
    return (long) method.entries() * prices.entryBytes();
  }

  public double buildSeconds() {
    int tasks = 1 + Batches.ceilDiv(method.rows(), prices.width());
    return prices.seconds(method.buildCost(prices.width())) + tasks * prices.open();
  }

  /** Estimates one pass whose lanes read so many different tables. */
  public double passSeconds(int length, int tables) {
    Cost cost = method.passCost(length, prices.width(), timing);
    return prices.seconds(
        cost.plus(Cost.ofMoves(cost.moves() * (Math.min(tables, MIXED_GATHER) - 1)))
            .plus(Cost.ofScanned(cost.scanned() * (tables - 1))));
  }

  /** Estimates so many powers in all, from so many tables that are ready. */
  public double useSeconds(int length, int count, int tables) {
    int passes = Batches.ceilDiv(count, prices.width());
    return passes * passSeconds(length, Batches.ceilDiv(tables, passes));
  }

  /** Estimates one of so many powers, where other tables fill the lanes that those leave. */
  double secondsPerPower(int length, int count) {
    return passSeconds(length, Batches.ceilDiv(prices.width(), count)) / prices.width();
  }
}

package org.twinexp.algorithm;

import java.math.BigInteger;
import java.util.List;
import java.util.function.UnaryOperator;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Table;

/**
 * Raises one base to many exponents with the help of a table. The table is seeded, its rows are
 * filled in any order, and from then on it is only read.
 */
public sealed interface FixedBaseMethod permits Comb, M0m1, SlicedComb {
  /** Returns the longest exponent that the table covers. */
  int length();

  int rows();

  int entries();

  /** Counts seeding and filling. */
  Cost buildCost(int width);

  /** Counts one pass over exponents of a given length, which gives a power in each lane. */
  Cost passCost(int exponentLength, int width);

  /**
   * Counts what a pass takes in addition if its lanes read so many different tables. A gather from
   * several takes up to three times as long as one from a single table.
   */
  default Cost mixingCost(int exponentLength, int width, int tables) {
    return Cost.ofMoves(passCost(exponentLength, width).moves() * (Math.min(tables, 3) - 1));
  }

  /** Stores the entries that can only be computed one after another. */
  void seed(Lanes lanes, Table table, BigInteger base, UnaryOperator<BigInteger> invert);

  /** Fills one row in each lane, from {@code firstRow} on. */
  void fill(Lanes lanes, Table table, int firstRow);

  /**
   * Computes the powers, in time proportional to their exponents' length.
   *
   * @param tables for each exponent, the table that this method has built for its base
   */
  List<BigInteger> powers(
      Lanes lanes, List<Table> tables, List<BigInteger> exponents, int exponentLength);
}

package org.twinexp.algorithm;

import java.math.BigInteger;
import java.util.List;
import java.util.function.UnaryOperator;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Table;

/**
 * The m0m1 method of "Enhanced Digital Signature using RNS Digit Exponent Representation". It works
 * in radix R = m0·m1, but stores only b^(R^i·T(j)) for j below m0, and leaves each digit's factor v
 * below m1 to buckets. The base must have an inverse.
 *
 * <p>Cost: for d digits, d(1 + 1/m1) + 2(m1 - 1) a power. Storage: (m0 + 1)d + 2.
 *
 * <p>Leaks: the exponent, so it must be visible.
 *
 * @param m0 a prime below 2^15
 * @param m1 at least 2 and below m0
 */
public record M0m1(int length, int m0, int m1) implements FixedBaseMethod {
  /** Row i holds b^(-R^i), then b^(R^i·T(j)) for each j. Row d holds b^(-R^d), then 1. */
  private static final int INVERSE = 0;

  private static final int POWERS = 1;

  @Override
  public int rows() {
    return digits(length);
  }

  @Override
  public int entries() {
    return one() + 1;
  }

  @Override
  public Cost buildCost(int width) {
    return raiseCost(m1)
        .plus(Cost.ofMultiplications(m0 - 1))
        .plus(Cost.ofMoves(m0))
        .times(Batches.ceilDiv(rows(), width))
        .plus(raiseCost(m0 * m1).times(2.0 * rows() - 1))
        .plus(Cost.ofConversions(2));
  }

  /** A digit with v = 0 takes a second multiplication, and in step all lanes take it. */
  @Override
  public Cost passCost(int exponentLength, int width) {
    double someZero = 1 - Math.pow(1 - 1.0 / m1, width);
    double additions = digits(exponentLength) * (1 + someZero) + 1;
    return Buckets.cost(m1, additions)
        .plus(Cost.ofMoves(additions))
        .plus(Cost.ofMultiplications(1))
        .plus(Cost.ofConversions(1));
  }

  @Override
  public void seed(Lanes lanes, Table table, BigInteger base, UnaryOperator<BigInteger> invert) {
    seedColumn(lanes, table, base, POWERS + 1, rows());
    seedColumn(lanes, table, invert.apply(base), INVERSE, rows() + 1);
    Register one = lanes.newRegister();
    lanes.setOne(one);
    RowsInLanes.storeOne(lanes, table, one(), one);
  }

  /** The values of T are 1, 1 + m1, 1 + 2·m1 and so on, in another order. */
  @Override
  public void fill(Lanes lanes, Table table, int firstRow) {
    RowsInLanes rows = new RowsInLanes(lanes, table, m0 + 1, firstRow, rows());
    Register power = lanes.newRegister();
    Register step = lanes.newRegister();
    rows.load(power, POWERS + 1);
    raise(lanes, step, power, m1);
    for (int t = 1 + m1; t < m0 * m1; t += m1) {
      lanes.multiply(power, power, step);
      rows.store(power, POWERS + t % m0);
    }
  }

  @Override
  public List<BigInteger> powers(
      Lanes lanes, List<Table> tables, List<BigInteger> exponents, int exponentLength) {
    M0m1Recoding recoding = new M0m1Recoding(m0, m1);
    LaneTables laneTables = new LaneTables(lanes, tables);
    Buckets buckets = new Buckets(lanes, m1);
    Register factor = lanes.newRegister();
    return Batches.inPasses(
        lanes,
        exponents.size(),
        first -> {
          laneTables.startPass(first);
          M0m1Recoding.Digits[] digits = new M0m1Recoding.Digits[lanes.width()];
          for (int lane = 0; lane < digits.length; lane++) {
            boolean present = first + lane < exponents.size();
            BigInteger exponent = present ? exponents.get(first + lane) : BigInteger.ZERO;
            digits[lane] = recoding.recode(exponent, exponentLength, digits(exponentLength));
          }
          return pass(lanes, laneTables, digits, buckets, factor);
        });
  }

  private Register pass(
      Lanes lanes,
      LaneTables tables,
      M0m1Recoding.Digits[] digits,
      Buckets buckets,
      Register factor) {
    int count = digits[0].v.length;
    int[] v = new int[digits.length];
    int[] powers = new int[digits.length];
    int[] inverses = new int[digits.length];
    buckets.clear();
    for (int row = 0; row < count; row++) {
      boolean someZero = false;
      for (int lane = 0; lane < digits.length; lane++) {
        v[lane] = digits[lane].v[row];
        powers[lane] = index(row, POWERS + digits[lane].j[row]);
        inverses[lane] = v[lane] == 0 ? index(row, INVERSE) : one();
        someZero |= v[lane] == 0;
      }
      tables.gatherVarTime(factor, powers);
      buckets.addVarTime(v, factor);
      if (someZero) {
        tables.gatherVarTime(factor, inverses);
        buckets.addVarTime(v, factor);
      }
    }
    for (int lane = 0; lane < digits.length; lane++) {
      v[lane] = digits[lane].carry;
      inverses[lane] = v[lane] == 0 ? one() : index(count, INVERSE);
    }
    tables.gatherVarTime(factor, inverses);
    buckets.addVarTime(v, factor);

    Register result = buckets.weightedProduct();
    lanes.multiply(result, result, buckets.get(0));
    return result;
  }

  /** Stores start^(R^i) in row i. */
  private void seedColumn(Lanes lanes, Table table, BigInteger start, int column, int rows) {
    Register power = lanes.newRegister();
    Register previous = lanes.newRegister();
    lanes.load(power, List.of(start));
    for (int row = 0; row < rows; row++) {
      if (row > 0) {
        lanes.copy(previous, power);
        raise(lanes, power, previous, m0 * m1);
      }
      RowsInLanes.storeOne(lanes, table, index(row, column), power);
    }
  }

  /** Square and multiply, for a small public exponent. */
  private static void raise(Lanes lanes, Register target, Register base, int exponent) {
    lanes.copy(target, base);
    for (int bit = Integer.highestOneBit(exponent) / 2; bit > 0; bit /= 2) {
      lanes.square(target, 1);
      if ((exponent & bit) != 0) {
        lanes.multiply(target, target, base);
      }
    }
  }

  private static Cost raiseCost(int exponent) {
    return Cost.ofSquarings(Integer.SIZE - 1 - Integer.numberOfLeadingZeros(exponent))
        .plus(Cost.ofMultiplications(Integer.bitCount(exponent) - 1));
  }

  private int index(int row, int column) {
    return row * (m0 + 1) + column;
  }

  private int one() {
    return index(rows(), 1);
  }

  /** The margin makes a rounding error cost a digit too many, never one too few. */
  private int digits(int bits) {
    return (int) Math.ceil(bits * Math.log(2) / Math.log(m0 * m1) + 1e-6);
  }
}

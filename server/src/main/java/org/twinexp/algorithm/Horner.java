package org.twinexp.algorithm;

import java.math.BigInteger;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/**
 * The walk that windows, Algorithm 2 and the comb share. Digits stand in rows and columns. From the
 * top column down, it squares the result and multiplies in each row's entry for its digit.
 *
 * <p>Leaks: with secret exponents and rows that are read whole, the shape alone. Otherwise the
 * digits, through addresses and by skipping a multiplication whose digits are zero in all lanes.
 */
final class Horner {
  private final Lanes lanes;
  private final Register result;
  private final Register factor;
  private final int[] digits;

  /** The recoded exponents. */
  interface Digits {
    int at(int lane, int row, int column);
  }

  /**
   * The size of a walk.
   *
   * @param squarings the squarings between two columns
   */
  record Shape(int rows, int columns, int digitBits, int squarings) {
    /** Counts (columns - 1)·squarings, and (rows·columns - 1)·P multiplications. */
    Cost cost(int width, Secrecy secrecy) {
      double lookups = (double) rows * columns;
      boolean constant = secrecy.hidesExponents();
      double multiplications = (lookups - 1) * (constant ? 1 : notAllZero(digitBits * width));
      return Cost.ofMultiplications(multiplications)
          .plus(Cost.ofSquarings((columns - 1.0) * squarings))
          .plus(
              constant
                  ? Cost.ofScanned(lookups * (1 << digitBits))
                  : Cost.ofMoves(multiplications + 1));
    }
  }

  Horner(Lanes lanes) {
    this.lanes = lanes;
    this.result = lanes.newRegister();
    this.factor = lanes.newRegister();
    this.digits = new int[lanes.width()];
  }

  /** Returns P(bits). */
  static double notAllZero(int bits) {
    return 1 - Math.scalb(1.0, -bits);
  }

  /** One step of Horner's rule: result = result^(2^bits) · factor, or just the top factor. */
  static void append(Lanes lanes, Register result, boolean top, int bits, Register factor) {
    if (top) {
      lanes.copy(result, factor);
    } else {
      lanes.square(result, bits);
      lanes.multiply(result, result, factor);
    }
  }

  static Cost joiningCost(int count, int bits) {
    return Cost.ofSquarings((count - 1.0) * bits)
        .plus(Cost.ofMultiplications(count - 1))
        .plus(Cost.ofMoves(count + 1))
        .plus(Cost.ofConversions(1));
  }

  /** Returns the product of the first {@code count} lanes, with lane j raised to 2^(j·bits). */
  static BigInteger joinLanes(Lanes lanes, Register parts, int count, int bits) {
    Table table = lanes.newTable(count);
    new RowsInLanes(lanes, table, 1, 0, count).store(parts, 0);
    Register part = lanes.newRegister();
    Register result = lanes.newRegister();
    for (int lane = count - 1; lane >= 0; lane--) {
      new RowsInLanes(lanes, table, 1, lane, lane + 1).load(part, 0);
      append(lanes, result, lane == count - 1, bits, part);
    }
    return lanes.read(result, 1).get(0);
  }

  /** Returns a register that holds the result until the next walk. */
  Register walk(Shape shape, Rows rows, Digits exponents) {
    boolean maySkip = !lanes.secrecy().hidesExponents();
    int top = shape.columns() - 1;
    for (int column = top; column >= 0; column--) {
      if (column < top) {
        lanes.square(result, shape.squarings());
      }
      for (int row = 0; row < shape.rows(); row++) {
        int any = 0;
        for (int lane = 0; lane < digits.length; lane++) {
          digits[lane] = exponents.at(lane, row, column);
          any |= digits[lane];
        }
        if (column == top && row == 0) {
          rows.fetch(result, row, digits);
        } else if (!maySkip || any != 0) {
          rows.fetch(factor, row, digits);
          lanes.multiply(result, result, factor);
        }
      }
    }
    return result;
  }
}

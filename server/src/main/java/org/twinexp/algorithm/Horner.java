package org.twinexp.algorithm;

import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Secrecy;

/**
 * The walk that windows, Algorithm 2 and the comb share. Digits stand in rows and columns. From the
 * top column down, it squares the result and multiplies in each row's entry for its digit.
 *
 * <p>Leaks: in constant time, the shape alone. Otherwise the digits, through addresses and by
 * skipping a multiplication whose digits are zero in all lanes.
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

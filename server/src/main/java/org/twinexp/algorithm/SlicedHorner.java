package org.twinexp.algorithm;

import java.util.Arrays;
import java.util.List;
import org.twinexp.lanes.Bank;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Table;

/**
 * The walk of {@link Horner} over subset products, for secret exponents.
 *
 * <p>One lookup serves sixteen digits of the same row. So the walk takes a band of sixteen columns
 * at a time. It first multiplies down each column, with the lanes on neighbouring columns of one
 * result. It then gives each result its own lane again, for Horner's rule. That takes the same
 * multiplications as the plain walk, and no more where each result has another table.
 *
 * <p>Leaks: the shape alone.
 */
final class SlicedHorner {
  static final int BAND = Lanes.LOOKUPS;

  private final Lanes lanes;
  private final Shape shape;
  private final int registersInBand;
  private final Bank factors;
  private final Bank columnProducts;
  private final Table byColumn;
  private final Register result;
  private final int[] digits = new int[BAND];

  /** The exponents of the tabulated bases. Base {@code row * groupSize + i} is bit i of a digit. */
  interface Exponents {
    /** Returns the {@link #BAND} bits from a column up, that one result raises one base to. */
    long bits(int result, int base, int column);
  }

  /**
   * The size of a walk.
   *
   * @param columns a multiple of {@link #BAND}
   */
  record Shape(int rows, int columns, int groupSize) {
    /** Counts a walk for so many results, at most one for each lane. */
    Cost cost(int results, int width) {
      double registers = (double) results * columns / width;
      return Cost.ofMultiplications((rows - 1) * registers + columns - 1)
          .plus(Cost.ofSquarings(columns - 1))
          .plus(Cost.ofMoves(registers + columns))
          .plus(Cost.ofLookedUp((double) results * columns / BAND * (rows << groupSize)));
    }
  }

  SlicedHorner(Lanes lanes, Shape shape) {
    this.lanes = lanes;
    this.shape = shape;
    this.registersInBand = BAND / lanes.width();
    this.factors = lanes.newBank(registersInBand);
    this.columnProducts = lanes.newBank(lanes.width() * registersInBand);
    this.byColumn = lanes.newTable(lanes.width() * BAND);
    this.result = lanes.newRegister();
  }

  /** Rounds a number of columns up to whole bands. */
  static int wholeBands(int columns) {
    return Batches.ceilDiv(columns, BAND) * BAND;
  }

  /**
   * Returns a register that holds result j in lane j, until the next walk.
   *
   * @param tables one for each result
   */
  Register walk(List<Table> tables, Exponents exponents) {
    for (int band = shape.columns() - BAND; band >= 0; band -= BAND) {
      // Results that share a table read each row while it is still in the processor's cache.
      for (int row = 0; row < shape.rows(); row++) {
        for (int i = 0; i < tables.size(); i++) {
          readDigits(exponents, i, row, band);
          multiplyIntoColumns(i * registersInBand, tables.get(i), row);
        }
      }
      appendBand(tables.size(), band == shape.columns() - BAND);
    }
    return result;
  }

  private void readDigits(Exponents exponents, int whichResult, int row, int band) {
    Arrays.fill(digits, 0);
    for (int member = 0; member < shape.groupSize(); member++) {
      int bits = (int) exponents.bits(whichResult, row * shape.groupSize() + member, band);
      for (int column = 0; column < BAND; column++) {
        digits[column] |= ((bits >>> column) & 1) << member;
      }
    }
  }

  private void multiplyIntoColumns(int firstRegister, Table table, int row) {
    int rowSize = 1 << shape.groupSize();
    if (row == 0) {
      lanes.lookUp(columnProducts, firstRegister, table, 0, rowSize, digits);
      return;
    }
    lanes.lookUp(factors, 0, table, row * rowSize, rowSize, digits);
    for (int i = 0; i < registersInBand; i++) {
      Register product = columnProducts.get(firstRegister + i);
      lanes.multiply(product, product, factors.get(i));
    }
  }

  /** Regroups the columns through a table, at indices that depend on the shape alone. */
  private void appendBand(int results, boolean top) {
    for (int i = 0; i < results * registersInBand; i++) {
      new RowsInLanes(lanes, byColumn, 1, i * lanes.width(), results * BAND)
          .store(columnProducts.get(i), 0);
    }
    RowsInLanes bands = new RowsInLanes(lanes, byColumn, BAND, 0, results);
    for (int column = BAND - 1; column >= 0; column--) {
      bands.load(factors.get(0), column);
      Horner.append(lanes, result, top && column == BAND - 1, 1, factors.get(0));
    }
  }
}

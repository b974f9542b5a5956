package org.twinexp.algorithm;

import java.math.BigInteger;
import java.util.List;
import java.util.function.UnaryOperator;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Table;
import org.twinexp.lanes.Words;

/**
 * The {@link Comb} for secret exponents. Its rows are sliced, and every lookup reads a whole row.
 *
 * <p>Cost: s·E(m) + (t - 1)k for the table, then k - 1 + ks - 1 a power. Storage: s·2^m.
 *
 * <p>Leaks: the exponents' length.
 */
public record SlicedComb(Comb comb) implements FixedBaseMethod {
  /**
   * Makes the comb with at most so many rows.
   *
   * @param groupSize one of {@link SlicedRows#GROUP_SIZES}
   */
  public static SlicedComb of(int length, int rows, int groupSize) {
    int pieceBits = SlicedHorner.wholeBands(Batches.ceilDiv(length, rows * groupSize));
    return new SlicedComb(new Comb(length, pieceBits, groupSize));
  }

  @Override
  public int length() {
    return comb.length();
  }

  @Override
  public int rows() {
    return comb.rows();
  }

  @Override
  public int entries() {
    return comb.entries();
  }

  @Override
  public Cost buildCost(int width) {
    return comb.buildCost(width).plus(SlicedRows.slicingCost(rows(), comb.groupSize(), width));
  }

  @Override
  public Cost passCost(int exponentLength, int width) {
    return shape(exponentLength).cost(width, width).plus(Cost.ofConversions(1));
  }

  /** Each further table has to be fetched from memory, whole. */
  @Override
  public Cost mixingCost(int exponentLength, int width, int tables) {
    double entries = shape(exponentLength).rows() << comb.groupSize();
    return Cost.ofMoves((tables - 1) * entries / width);
  }

  @Override
  public void seed(Lanes lanes, Table table, BigInteger base, UnaryOperator<BigInteger> invert) {
    comb.seed(lanes, table, base, invert);
  }

  /** The slices take the place of the seeds. */
  @Override
  public void fill(Lanes lanes, Table table, int firstRow) {
    RowsInLanes seeds = new RowsInLanes(lanes, table, 1 << comb.groupSize(), firstRow, rows());
    SlicedRows sliced = new SlicedRows(lanes, comb.groupSize());
    for (int i = 0; i < comb.groupSize(); i++) {
      seeds.load(sliced.factor(i), 1 << i);
    }
    sliced.store(table, firstRow, rows());
  }

  @Override
  public List<BigInteger> powers(
      Lanes lanes, List<Table> tables, List<BigInteger> exponents, int exponentLength) {
    SlicedHorner.Shape shape = shape(exponentLength);
    SlicedHorner horner = new SlicedHorner(lanes, shape);
    int pieceBits = comb.pieceBits();
    int covered = shape.rows() * comb.groupSize() * pieceBits;
    return Batches.inPasses(
        lanes,
        exponents.size(),
        first -> {
          Words[] words = Batches.unpack(exponents, first, lanes.width(), covered);
          return horner.walk(
              Batches.slice(tables, first, lanes.width()),
              (power, piece, column) ->
                  words[power].bits(piece * pieceBits + column, SlicedHorner.BAND));
        });
  }

  private SlicedHorner.Shape shape(int exponentLength) {
    Horner.Shape plain = comb.shape(exponentLength);
    return new SlicedHorner.Shape(
        plain.rows(), SlicedHorner.wholeBands(plain.columns()), comb.groupSize());
  }
}

package org.twinexp.algorithm;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Table;
import org.twinexp.lanes.Words;

/**
 * The {@link SubsetProduct} for secret exponents. All lanes share the tables, so that these can be
 * sliced, and each lane takes another stretch of the exponents' bits. Squarings join the stretches
 * at the end.
 *
 * <p>Cost: s·E(m) + ℓ - 1 + ℓs - 1. Storage: s·2^m entries.
 *
 * <p>Leaks: the exponents' length.
 *
 * @param groupSize m, one of {@link SlicedRows#GROUP_SIZES}
 */
public record SlicedProduct(int groupSize) implements ProductMethod {
  @Override
  public Cost cost(int terms, int length, int width) {
    SlicedHorner.Shape shape = shape(terms, length, width);
    int stretches = Batches.ceilDiv(length, shape.columns());
    return SubsetProducts.cost(groupSize)
        .plus(Cost.ofConversions(groupSize))
        .times(Batches.ceilDiv(shape.rows(), width))
        .plus(SlicedRows.slicingCost(shape.rows(), groupSize, width))
        .plus(shape.cost(stretches, width))
        .plus(Horner.joiningCost(stretches, shape.columns()));
  }

  /** Building takes another row for each lane. */
  @Override
  public int capacity(int entries, int width) {
    return Math.max(0, (entries >> groupSize) - width) * groupSize;
  }

  @Override
  public List<BigInteger> factors(
      Lanes lanes, List<BigInteger> bases, List<BigInteger> exponents, int length) {
    SlicedHorner.Shape shape = shape(bases.size(), length, lanes.width());
    int stretchBits = shape.columns();
    int stretches = Batches.ceilDiv(length, stretchBits);
    Table table = tabulate(lanes, bases, shape.rows());
    Words[] words = Batches.unpack(exponents, 0, shape.rows() * groupSize, stretches * stretchBits);
    Register byStretch =
        new SlicedHorner(lanes, shape)
            .walk(
                Collections.nCopies(stretches, table),
                (stretch, term, column) ->
                    words[term].bits(stretch * stretchBits + column, SlicedHorner.BAND));
    return List.of(Horner.joinLanes(lanes, byStretch, stretches, stretchBits));
  }

  private Table tabulate(Lanes lanes, List<BigInteger> bases, int rows) {
    Table table = lanes.newTable(rows << groupSize);
    SlicedRows sliced = new SlicedRows(lanes, groupSize);
    for (int firstRow = 0; firstRow < rows; firstRow += lanes.width()) {
      List<List<BigInteger>> groups =
          IntStream.range(firstRow, firstRow + lanes.width())
              .mapToObj(row -> Batches.slice(bases, row * groupSize, groupSize))
              .toList();
      for (int i = 0; i < groupSize; i++) {
        lanes.load(sliced.factor(i), Batches.column(groups, i, BigInteger.ONE));
      }
      sliced.store(table, firstRow, rows);
    }
    return table;
  }

  private SlicedHorner.Shape shape(int terms, int length, int width) {
    int stretchBits = SlicedHorner.wholeBands(Batches.ceilDiv(length, width));
    return new SlicedHorner.Shape(Batches.ceilDiv(terms, groupSize), stretchBits, groupSize);
  }
}

package org.twinexp.algorithm;

import java.math.BigInteger;
import java.util.List;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Words;

/**
 * Algorithm 2 of Haenni et al.: tabulates the subset products of s groups of m bases, then squares
 * once a column for all groups. Each lane has groups of its own. A block of one group is their
 * Algorithm 1.
 *
 * <p>Cost: s·E(m) + ℓ - 1 + (ℓs - 1)·P(m). Storage: s·2^m entries a lane.
 *
 * <p>Leaks: the digits, so they must be visible.
 */
public record SubsetProduct(int groupSize) implements ProductMethod {
  @Override
  public Cost cost(int terms, int length, int width) {
    Horner.Shape shape = shape(terms, length, width);
    return SubsetProducts.cost(groupSize)
        .plus(Cost.ofConversions(groupSize))
        .times(shape.rows())
        .plus(shape.cost(width, Secrecy.NONE))
        .plus(Cost.ofConversions(1));
  }

  @Override
  public int capacity(int entries, int width) {
    return entries / (width << groupSize) * groupSize * width;
  }

  @Override
  public List<BigInteger> factors(
      Lanes lanes, List<BigInteger> bases, List<BigInteger> exponents, int length) {
    int width = lanes.width();
    Horner.Shape shape = shape(bases.size(), length, width);
    LaneRows tables = new LaneRows.Indexed(lanes, shape.rows(), 1 << groupSize);
    SubsetProducts subsets = new SubsetProducts(lanes, groupSize);
    for (int group = 0; group < shape.rows(); group++) {
      for (int i = 0; i < groupSize; i++) {
        lanes.load(subsets.factor(i), Batches.slice(bases, term(group, i, 0, width), width));
      }
      int row = group;
      subsets.forEach((product, subset) -> tables.store(row, subset, product));
    }

    Words[] words = Batches.unpack(exponents, 0, term(shape.rows(), 0, 0, width), length);
    Horner.Digits columns =
        (lane, group, column) -> {
          int digit = 0;
          for (int i = 0; i < groupSize; i++) {
            digit |= words[term(group, i, lane, width)].bit(column) << i;
          }
          return digit;
        };
    Register product = new Horner(lanes).walk(shape, tables, columns);
    return lanes.read(product, Math.min(width, bases.size()));
  }

  private int term(int group, int member, int lane, int width) {
    return (group * groupSize + member) * width + lane;
  }

  private Horner.Shape shape(int terms, int length, int width) {
    return new Horner.Shape(Batches.ceilDiv(terms, groupSize * width), length, groupSize, 1);
  }
}

package org.twinexp.algorithm;

import java.math.BigInteger;
import java.util.List;
import java.util.function.UnaryOperator;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;
import org.twinexp.lanes.Words;

/**
 * The comb of Lim and Lee (HAC 14.117), which is Algorithm 3.2 of Haenni et al.: cuts the exponent
 * into t pieces of k bits, and runs Algorithm 2 on the bases b^(2^(ik)) with its tables kept. With
 * s = ⌈t/m⌉ = 1 it is their Algorithm 3.1.
 *
 * <p>Cost: s·E(m) + (t - 1)k for the table, then k - 1 + (ks - 1)·P(m) a power. Storage: s·2^m.
 *
 * <p>Leaks: the digits, so they must be visible.
 *
 * @param pieceBits k
 * @param groupSize m
 */
public record Comb(int length, int pieceBits, int groupSize) implements FixedBaseMethod {
  /**
   * Radix R = 2^w (Gordon, "A Survey of Fast Exponentiation Methods") is the comb with pieces of
   * one bit. Row j holds b^(i·R^j) for every digit i, so a power needs no squaring.
   */
  public static Comb radix(int length, int digitBits) {
    return new Comb(length, 1, digitBits);
  }

  @Override
  public int rows() {
    return shape(length).rows();
  }

  @Override
  public int entries() {
    return rows() << groupSize;
  }

  @Override
  public Cost buildCost(int width) {
    return SubsetProducts.cost(groupSize)
        .times(Batches.ceilDiv(rows(), width))
        .plus(Cost.ofSquarings((pieces() - 1.0) * pieceBits))
        .plus(Cost.ofConversions(1));
  }

  @Override
  public Cost passCost(int exponentLength, int width) {
    return shape(exponentLength).cost(width, Secrecy.NONE).plus(Cost.ofConversions(1));
  }

  @Override
  public void seed(Lanes lanes, Table table, BigInteger base, UnaryOperator<BigInteger> invert) {
    Register power = lanes.newRegister();
    lanes.load(power, List.of(base));
    for (int piece = 0; piece < rows() * groupSize; piece++) {
      if (piece >= pieces()) {
        lanes.setOne(power);
      } else if (piece > 0) {
        lanes.square(power, pieceBits);
      }
      int singleton = ((piece / groupSize) << groupSize) + (1 << (piece % groupSize));
      RowsInLanes.storeOne(lanes, table, singleton, power);
    }
  }

  @Override
  public void fill(Lanes lanes, Table table, int firstRow) {
    RowsInLanes rows = new RowsInLanes(lanes, table, 1 << groupSize, firstRow, rows());
    SubsetProducts subsets = new SubsetProducts(lanes, groupSize);
    for (int i = 0; i < groupSize; i++) {
      rows.load(subsets.factor(i), 1 << i);
    }
    subsets.forEach(rows::store);
  }

  @Override
  public List<BigInteger> powers(
      Lanes lanes, List<Table> tables, List<BigInteger> exponents, int exponentLength) {
    Horner.Shape shape = shape(exponentLength);
    LaneTables laneTables = new LaneTables(lanes, tables);
    Rows rows = laneTables.rows(groupSize);
    Horner horner = new Horner(lanes);
    int rowBits = groupSize * pieceBits;
    return Batches.inPasses(
        lanes,
        exponents.size(),
        first -> {
          laneTables.startPass(first);
          Words[] words = Batches.unpack(exponents, first, lanes.width(), shape.rows() * rowBits);
          return horner.walk(
              shape, rows, (lane, row, column) -> teeth(words[lane], row * rowBits + column));
        });
  }

  /** Collects m bits, k apart. */
  private int teeth(Words exponent, int lowest) {
    int digit = 0;
    for (int i = 0; i < groupSize; i++) {
      digit |= exponent.bit(lowest + i * pieceBits) << i;
    }
    return digit;
  }

  private int pieces() {
    return Batches.ceilDiv(length, pieceBits);
  }

  /** A row covers mk neighbouring bits, so a short exponent needs only the first rows. */
  Horner.Shape shape(int exponentLength) {
    int rows = Batches.ceilDiv(exponentLength, groupSize * pieceBits);
    return new Horner.Shape(rows, Math.min(pieceBits, exponentLength), groupSize, 1);
  }
}

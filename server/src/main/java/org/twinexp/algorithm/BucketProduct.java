package org.twinexp.algorithm;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Table;
import org.twinexp.lanes.Words;

/**
 * Pippenger's buckets: for each digit of c bits, sorts the N bases by their digit's value. The
 * lanes take neighbouring digits of the same term, so none ever touches another's buckets.
 *
 * <p>Cost: for d = ⌈ℓ/c⌉ digits, d·(N·P(c) + 2(2^c - 2)) + (d - 1)(c + 1). Storage: the N bases,
 * and 2^c entries a lane.
 *
 * <p>Leaks: the digits, so they must be visible.
 */
public record BucketProduct(int digitBits) implements ProductMethod {
  @Override
  public Cost cost(int terms, int length, int width) {
    int passes = Batches.ceilDiv(length, digitBits * width);
    double additions = terms * Horner.notAllZero(digitBits * width);
    return Buckets.cost(1 << digitBits, additions)
        .plus(Cost.ofMoves(additions))
        .times(passes)
        .plus(Cost.ofSquarings((passes - 1.0) * width * digitBits))
        .plus(Cost.ofMultiplications(passes - 1))
        .plus(Cost.ofConversions(Batches.ceilDiv(terms, width)))
        .plus(Horner.joiningCost(width, digitBits));
  }

  @Override
  public int capacity(int entries, int width) {
    return Math.max(0, entries - (width << digitBits));
  }

  @Override
  public List<BigInteger> factors(
      Lanes lanes, List<BigInteger> bases, List<BigInteger> exponents, int length) {
    int width = lanes.width();
    int passBits = digitBits * width;
    int passes = Batches.ceilDiv(length, passBits);
    Words[] words = Batches.unpack(exponents, 0, exponents.size(), passes * passBits);
    Register base = lanes.newRegister();
    Register result = lanes.newRegister();
    Table table = store(lanes, bases, base);
    Buckets buckets = new Buckets(lanes, 1 << digitBits);
    int[] digits = new int[width];
    int[] sameTerm = new int[width];

    for (int pass = passes - 1; pass >= 0; pass--) {
      buckets.clear();
      for (int term = 0; term < words.length; term++) {
        int any = 0;
        for (int lane = 0; lane < width; lane++) {
          digits[lane] = (int) words[term].bits(pass * passBits + lane * digitBits, digitBits);
          any |= digits[lane];
        }
        if (any != 0) {
          Arrays.fill(sameTerm, term);
          lanes.gatherVarTime(base, table, sameTerm);
          buckets.addVarTime(digits, base);
        }
      }
      Horner.append(lanes, result, pass == passes - 1, passBits, buckets.weightedProduct());
    }

    return List.of(Horner.joinLanes(lanes, result, width, digitBits));
  }

  private static Table store(Lanes lanes, List<BigInteger> bases, Register spare) {
    Table table = lanes.newTable(bases.size());
    for (int first = 0; first < bases.size(); first += lanes.width()) {
      lanes.load(spare, Batches.slice(bases, first, lanes.width()));
      new RowsInLanes(lanes, table, 1, first, bases.size()).store(spare, 0);
    }
    return table;
  }
}

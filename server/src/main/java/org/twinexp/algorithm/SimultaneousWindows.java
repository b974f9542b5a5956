package org.twinexp.algorithm;

import java.math.BigInteger;
import java.util.List;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Words;

/**
 * Straus's method, with a short product in each lane: every term has fixed windows of w bits, and
 * the terms of a product share their squarings.
 *
 * <p>Cost: for terms of d1 ≥ d2 ≥ … digits, (d1 - 1)w squarings, and 2^w - 2 + di multiplications
 * for each term. Storage: 2^w entries a term.
 *
 * <p>Leaks: with secret exponents, the lengths alone. Otherwise the digits, through addresses.
 */
public record SimultaneousWindows(int windowBits) {
  /** The terms of one product. No exponent is negative. */
  public record Product(List<BigInteger> bases, List<BigInteger> exponents) {}

  /** Counts one pass, which gives a product in each lane. */
  public Cost cost(List<Integer> lengths, Secrecy secrecy) {
    double entries = (double) lengths.size() * (1 << windowBits);
    double lookups = lengths.stream().mapToInt(this::digits).sum();
    return Cost.ofMultiplications(entries - 2 * lengths.size() + lookups)
        .plus(Cost.ofSquarings((digits(lengths.get(0)) - 1.0) * windowBits))
        .plus(
            secrecy.hidesExponents()
                ? Cost.ofScanned(lookups * (1 << windowBits))
                : Cost.ofMoves(entries + lookups))
        .plus(Cost.ofConversions(lengths.size() + 1));
  }

  /**
   * Computes the products.
   *
   * @param lengths bounds on each product's first exponent, its second and so on, longest first. A
   *     product with fewer terms is filled up with 1^0.
   */
  public List<BigInteger> products(Lanes lanes, List<Product> products, List<Integer> lengths) {
    int terms = lengths.size();
    LaneRows tables = LaneRows.create(lanes, terms, 1 << windowBits);
    Register factor = lanes.newRegister();
    Register result = lanes.newRegister();
    return Batches.inPasses(
        lanes,
        products.size(),
        first -> {
          List<Product> pass = Batches.slice(products, first, lanes.width());
          List<List<BigInteger>> bases = pass.stream().map(Product::bases).toList();
          List<List<BigInteger>> exponents = pass.stream().map(Product::exponents).toList();
          Words[][] words = new Words[terms][];
          for (int term = 0; term < terms; term++) {
            int row = term;
            lanes.load(factor, Batches.column(bases, term, BigInteger.ONE));
            FixedWindows.tabulate(
                lanes,
                factor,
                result,
                windowBits,
                (power, digit) -> tables.store(row, digit, power));
            List<BigInteger> column = Batches.column(exponents, term, BigInteger.ZERO);
            words[term] = Batches.unpack(column, 0, lanes.width(), lengths.get(term));
          }
          walk(lanes, tables, words, lengths, result, factor);
          return result;
        });
  }

  /** A short term joins the walk only at its own top digit. */
  private void walk(
      Lanes lanes,
      Rows tables,
      Words[][] words,
      List<Integer> lengths,
      Register result,
      Register factor) {
    int[] digits = new int[lanes.width()];
    lanes.setOne(result);
    for (int column = digits(lengths.get(0)) - 1; column >= 0; column--) {
      for (int term = 0; term < words.length && column < digits(lengths.get(term)); term++) {
        for (int lane = 0; lane < digits.length; lane++) {
          digits[lane] = (int) words[term][lane].bits(column * windowBits, windowBits);
        }
        tables.fetch(factor, term, digits);
        lanes.multiply(result, result, factor);
      }
      if (column > 0) {
        lanes.square(result, windowBits);
      }
    }
  }

  private int digits(int length) {
    return Batches.ceilDiv(length, windowBits);
  }
}

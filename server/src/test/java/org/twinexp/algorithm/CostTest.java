package org.twinexp.algorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;
import org.twinexp.algorithm.SimultaneousWindows.Product;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.CountingBackend;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.ModelBackend;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/**
 * Counts each algorithm's operations and compares them with its formula: exactly where no digit
 * matters, and to 1% where the formula is an expectation.
 */
@ParameterizedClass
@CsvSource({"1,BOTH", "1,NONE", "8,BOTH", "8,NONE"})
class CostTest {
  private static final int LENGTH = 520;

  @Parameter(0)
  int width;

  @Parameter(1)
  Secrecy secrecy;

  private final Numbers numbers = new Numbers(3);
  private final BigInteger modulus = numbers.prime(30);
  private CountingBackend backend;

  @BeforeEach
  void count() {
    backend = CountingBackend.of(new ModelBackend(width));
  }

  @Test
  void fixedWindows() {
    for (int bits = 1; bits <= 6; bits++) {
      FixedWindows method = new FixedWindows(bits);
      Cost counted =
          run(Secrecy.BOTH, lanes -> method.powers(lanes, bases(24), exponents(24), LENGTH));
      assertThat(counted).isEqualTo(method.cost(LENGTH).times(24.0 / width));
    }
  }

  @Test
  void slidingWindows() {
    for (int bits = 1; bits <= 6; bits++) {
      SlidingWindows method = new SlidingWindows(bits);
      Cost counted =
          run(secrecy, lanes -> method.powers(lanes, bases(width), numbers.exactly(20_000)));
      Cost formula = method.cost(20_000);
      assertThat(counted.multiplications() / formula.multiplications()).isCloseTo(1, within(0.02));
      assertThat(counted.squarings()).isCloseTo(formula.squarings(), within((double) bits));
    }
  }

  @Test
  void simultaneousWindows() {
    List<Integer> lengths = List.of(LENGTH, LENGTH, 2 * LENGTH / 3);
    for (int bits = 1; bits <= 6; bits++) {
      SimultaneousWindows method = new SimultaneousWindows(bits);
      List<Product> products =
          Numbers.list(
              24, () -> new Product(bases(3), lengths.stream().map(numbers::uniform).toList()));
      Cost counted = run(secrecy, lanes -> method.products(lanes, products, lengths));
      assertThat(counted).isEqualTo(method.cost(lengths, secrecy).times(24.0 / width));
    }
  }

  @Test
  void products() {
    for (ProductMethod method :
        List.of(
            new SubsetProduct(1),
            new SubsetProduct(3),
            new SubsetProduct(7),
            new BucketProduct(2),
            new BucketProduct(5),
            new SlicedProduct(4),
            new SlicedProduct(7))) {
      boolean exact = method instanceof SlicedProduct;
      if (exact == secrecy.hidesExponents()) {
        Cost counted =
            run(secrecy, lanes -> method.factors(lanes, bases(150), exponents(150), LENGTH));
        assertMatches(method, counted, method.cost(150, LENGTH, width), exact);
      }
    }
  }

  @Test
  void fixedBases() {
    for (FixedBaseMethod method :
        List.of(
            new Comb(LENGTH, 104, 5),
            new Comb(LENGTH, 13, 4),
            Comb.radix(LENGTH, 2),
            Comb.radix(LENGTH, 5),
            new M0m1(LENGTH, 11, 8),
            new M0m1(LENGTH, 89, 6),
            SlicedComb.of(LENGTH, 2, 4),
            SlicedComb.of(LENGTH, 6, 7))) {
      boolean exact = method instanceof SlicedComb;
      if (exact != secrecy.hidesExponents()) {
        continue;
      }
      try (Table table = Tables.build(backend, method, modulus, BigInteger.TEN)) {
        assertMatches(method, backend.takeCount(), method.buildCost(width), true);
        Cost counted =
            run(
                secrecy,
                lanes ->
                    method.powers(lanes, Collections.nCopies(200, table), exponents(200), LENGTH));

        Cost formula = method.passCost(LENGTH, width).times(200.0 / width);
        assertMatches(method, counted, formula, exact);
      }
    }
  }

  @Test
  void bulkInverse() {
    Cost counted =
        run(secrecy, lanes -> BulkInverse.of(lanes, bases(50), v -> v.modInverse(modulus)));
    assertThat(counted).isEqualTo(BulkInverse.cost(50, width));
  }

  /** Moves are left out: the formulas only approximate them, and they weigh a twentieth. */
  private static void assertMatches(Object method, Cost counted, Cost formula, boolean exact) {
    assertThat(counted.multiplications())
        .as("%s", method)
        .isCloseTo(formula.multiplications(), within(exact ? 0 : formula.multiplications() / 100));
    assertThat(
            List.of(
                counted.squarings(), counted.scanned(), counted.lookedUp(), counted.conversions()))
        .as("%s", method)
        .isEqualTo(
            List.of(
                formula.squarings(), formula.scanned(), formula.lookedUp(), formula.conversions()));
  }

  private Cost run(Secrecy chosen, Consumer<Lanes> work) {
    try (Lanes lanes = backend.open(modulus, chosen, () -> {})) {
      work.accept(lanes);
    }
    return backend.takeCount();
  }

  private List<BigInteger> bases(int count) {
    return Numbers.list(count, () -> numbers.odd(29));
  }

  private List<BigInteger> exponents(int count) {
    return Numbers.list(count, () -> numbers.uniform(LENGTH));
  }
}

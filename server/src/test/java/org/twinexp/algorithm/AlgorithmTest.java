package org.twinexp.algorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.twinexp.backend.RealBackend;
import org.twinexp.lanes.Backend;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.ModelBackend;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/** Every algorithm, with random parameters, on every back end, against {@code BigInteger}. */
class AlgorithmTest {
  private static final int TRIALS = 40;

  private final Numbers numbers = new Numbers(2);

  static Stream<Named<Supplier<Backend>>> backends() {
    return Stream.concat(
        Stream.of(RealBackend.values()).map(real -> named(real.name(), real::get)),
        Stream.of(named("width 16", () -> new ModelBackend(16))));
  }

  @ParameterizedTest
  @MethodSource("backends")
  void fixedWindows(Supplier<Backend> backend) {
    trials(
        backend.get(),
        (modulus, lanes) -> {
          int length = 1 + numbers.below(140);
          List<BigInteger> bases = Numbers.list(numbers.below(20), () -> numbers.base(modulus));
          List<BigInteger> exponents = Numbers.list(bases.size(), () -> numbers.exponent(length));
          FixedWindows method = new FixedWindows(1 + numbers.below(7));
          assertThat(method.powers(lanes, bases, exponents, length))
              .as("%s", method)
              .isEqualTo(Numbers.powers(modulus, bases, exponents));
        });
  }

  @ParameterizedTest
  @MethodSource("backends")
  void slidingWindows(Supplier<Backend> backend) {
    trials(
        backend.get(),
        (modulus, lanes) -> {
          List<BigInteger> bases = Numbers.list(numbers.below(20), () -> numbers.base(modulus));
          BigInteger exponent = numbers.exponent(1 + numbers.below(140));
          SlidingWindows method = new SlidingWindows(1 + numbers.below(8));
          assertThat(method.powers(lanes, bases, exponent))
              .as("%s", method)
              .isEqualTo(bases.stream().map(base -> base.modPow(exponent, modulus)).toList());
        });
  }

  @ParameterizedTest
  @MethodSource("backends")
  void products(Supplier<Backend> backend) {
    trials(
        backend.get(),
        (modulus, lanes) -> {
          int length = 1 + numbers.below(140);
          List<BigInteger> bases = Numbers.list(1 + numbers.below(70), () -> numbers.unit(modulus));
          List<BigInteger> exponents = Numbers.list(bases.size(), () -> numbers.exponent(length));
          int bits = 1 + numbers.below(6);
          for (ProductMethod method :
              List.of(
                  new SubsetProduct(bits),
                  new BucketProduct(bits),
                  new SlicedProduct(numbers.oneOf(SlicedRows.GROUP_SIZES)))) {
            assertThat(Numbers.product(modulus, method.factors(lanes, bases, exponents, length)))
                .as("%s", method)
                .isEqualTo(Numbers.product(modulus, Numbers.powers(modulus, bases, exponents)));
          }
        });
  }

  @ParameterizedTest
  @MethodSource("backends")
  void fixedBasesServeTheirLengthAndShorterOnes(Supplier<Backend> backend) {
    trials(
        backend.get(),
        (modulus, lanes) -> {
          int covered = 1 + numbers.below(140);
          int length = numbers.oneOf(List.of(covered, 1 + numbers.below(covered)));
          int m0 = numbers.oneOf(List.of(3, 5, 11, 37));
          BigInteger base = numbers.unit(modulus);
          List<BigInteger> exponents =
              Numbers.list(1 + numbers.below(12), () -> numbers.exponent(length));
          for (FixedBaseMethod method :
              List.of(
                  new Comb(covered, 1 + numbers.below(30), 1 + numbers.below(5)),
                  Comb.radix(covered, 1 + numbers.below(5)),
                  SlicedComb.of(
                      covered, 1 + numbers.below(9), numbers.oneOf(SlicedRows.GROUP_SIZES)),
                  new M0m1(covered, m0, 2 + numbers.below(m0 - 2)))) {
            try (Table table = Tables.build(backend.get(), method, modulus, base)) {
              assertThat(
                      method.powers(
                          lanes, Collections.nCopies(exponents.size(), table), exponents, length))
                  .as("%s at length %d", method, length)
                  .isEqualTo(Numbers.powers(modulus, base, exponents));
            }
          }
        });
  }

  @ParameterizedTest
  @MethodSource("backends")
  void bulkInverse(Supplier<Backend> backend) {
    trials(
        backend.get(),
        (modulus, lanes) -> {
          List<BigInteger> values =
              Numbers.list(1 + numbers.below(30), () -> numbers.unit(modulus));
          assertThat(BulkInverse.of(lanes, values, value -> value.modInverse(modulus)))
              .isEqualTo(values.stream().map(value -> value.modInverse(modulus)).toList());
        });
  }

  /** Carries are where m0m1 can go wrong, so this takes every pattern of them in three digits. */
  @Test
  void m0m1IsRightForEveryShortExponent() {
    BigInteger modulus = numbers.prime(40);
    BigInteger base = numbers.uniform(39);
    List<BigInteger> exponents = IntStream.range(0, 1 << 12).mapToObj(BigInteger::valueOf).toList();
    for (M0m1 method : List.of(new M0m1(12, 3, 2), new M0m1(12, 5, 4), new M0m1(12, 11, 6))) {
      try (Table table = Tables.build(RealBackend.gmp(), method, modulus, base);
          Lanes lanes = RealBackend.gmp().open(modulus, Secrecy.NONE, () -> {})) {
        assertThat(
                method.powers(lanes, Collections.nCopies(exponents.size(), table), exponents, 12))
            .isEqualTo(Numbers.powers(modulus, base, exponents));
      }
    }
  }

  @Test
  void m0m1RecodesThePapersExample() {
    M0m1Recoding.Digits digits = new M0m1Recoding(11, 8).recode(BigInteger.valueOf(936_192), 20, 4);
    assertThat(digits.j).containsExactly(5, 2, 8, 3);
    assertThat(digits.v).containsExactly(0, 6, 5, 7);
    assertThat(digits.carry).isEqualTo(2);
  }

  private void trials(Backend backend, BiConsumer<BigInteger, Lanes> trial) {
    for (int i = 0; i < TRIALS; i++) {
      BigInteger odd = numbers.oneOf(numbers.oddModuli(numbers.oneOf(List.of(5, 64, 200, 518))));
      BigInteger even = odd.add(BigInteger.ONE);
      BigInteger modulus = i % 5 == 0 && backend.serves(even) ? even : odd;
      try (Lanes lanes =
          backend.open(modulus, i % 2 == 0 ? Secrecy.BOTH : Secrecy.NONE, () -> {})) {
        trial.accept(modulus, lanes);
      }
    }
  }
}

package org.twinexp.engine;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.twinexp.engine.Engines.run;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.twinexp.backend.RealBackend;
import org.twinexp.engine.planning.NoInverseException;
import org.twinexp.engine.tables.FixedBaseChoice;
import org.twinexp.lanes.Backend;
import org.twinexp.lanes.CountingBackend;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Secrecy;

/** The engine as a whole gives the results of {@code BigInteger.modPow}. */
class EngineTest {
  private final Numbers numbers = new Numbers(4);

  @ParameterizedTest
  @EnumSource
  void randomRequestsMatchBigInteger(RealBackend real) {
    for (Secrecy secrecy : Secrecy.values()) {
      try (Engine engine = Engines.on(backend(real), 3)) {
        for (int trial = 0; trial < 20; trial++) {
          BigInteger modulus = modulus();
          boolean signed = trial % 2 == 0;
          int count = numbers.oneOf(List.of(0, 1, 2, 7, 8, 9, 17, 60));
          List<BigInteger> bases =
              Numbers.list(count, () -> signed ? numbers.unit(modulus) : numbers.base(modulus));
          List<BigInteger> exponents = exponents(count, signed);
          List<BigInteger> powers = Numbers.powers(modulus, bases, exponents);
          BigInteger base = signed ? numbers.unit(modulus) : numbers.base(modulus);

          assertThat(run(engine.batch(modulus, bases, exponents, secrecy))).isEqualTo(powers);
          assertThat(run(engine.product(modulus, bases, exponents, secrecy)))
              .containsExactly(Numbers.product(modulus, powers));
          assertThat(run(engine.fixedBase(modulus, base, exponents, secrecy)))
              .isEqualTo(Numbers.powers(modulus, base, exponents));
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void mixedModuliKeepTheirOrder(RealBackend real) {
    List<BigInteger> moduli = Numbers.list(6, this::modulus);
    List<Power> powers = new ArrayList<>();
    for (BigInteger exponent : exponents(150, true)) {
      BigInteger modulus = numbers.oneOf(moduli);
      powers.add(new Power(numbers.unit(modulus), exponent, modulus));
    }
    try (Engine engine = Engines.on(backend(real), 2)) {
      assertThat(run(engine.powers(powers)))
          .isEqualTo(powers.stream().map(p -> p.base().modPow(p.exponent(), p.modulus())).toList());
    }
  }

  @ParameterizedTest
  @EnumSource
  void aForcedMethodServesAnyBase(FixedBaseChoice choice) {
    BigInteger modulus = numbers.odd(300).multiply(BigInteger.valueOf(3));
    List<BigInteger> exponents = Numbers.list(300, () -> numbers.exponent(200));
    EngineSettings settings = new EngineSettings(2, choice, 1 << 24);
    try (Engine engine = Engines.on(CountingBackend.preferred(RealBackend.gmp()), settings)) {
      for (BigInteger base : List.of(numbers.unit(modulus), BigInteger.valueOf(6), ZERO)) {
        for (Secrecy secrecy : Secrecy.values()) {
          assertThat(run(engine.fixedBase(modulus, base, exponents, secrecy)))
              .isEqualTo(Numbers.powers(modulus, base, exponents));
        }
      }
      assertThat(engine.statistics().cache().builds()).isGreaterThanOrEqualTo(3);
    }
  }

  @Test
  void aLongProductIsRightInBlocks() {
    BigInteger modulus = numbers.prime(127);
    List<BigInteger> bases = Numbers.list(20_000, () -> numbers.odd(120));
    List<BigInteger> exponents =
        Numbers.list(20_000, () -> numbers.uniform(64).subtract(ONE.shiftLeft(63)));
    try (Engine engine = Engines.on(RealBackend.gmp(), 2)) {
      assertThat(run(engine.product(modulus, bases, exponents, Secrecy.NONE)))
          .containsExactly(Numbers.product(modulus, Numbers.powers(modulus, bases, exponents)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"NONE", "BOTH"})
  void theFirstTermWithoutAnInverseIsNamed(Secrecy secrecy) {
    BigInteger factor = numbers.prime(40);
    BigInteger modulus = numbers.prime(90).multiply(factor);
    List<BigInteger> bases = new ArrayList<>(Numbers.list(1200, () -> numbers.unit(modulus)));
    List<BigInteger> exponents =
        new ArrayList<>(Numbers.list(1200, () -> numbers.exactly(100).negate()));
    List.of(3, 700, 1100).forEach(position -> bases.set(position, factor));
    exponents.set(3, ONE);
    exponents.set(700, ONE.negate());
    try (Engine engine = Engines.on(RealBackend.gmp(), 2)) {
      assertNoInverse(engine.batch(modulus, bases, exponents, secrecy), 700);
      assertNoInverse(engine.product(modulus, bases, exponents, secrecy), 700);
      assertNoInverse(engine.fixedBase(modulus, factor, exponents.subList(3, 900), secrecy), 1);
      assertThat(run(engine.fixedBase(ONE, ZERO, List.of(ONE.negate()), secrecy)))
          .containsExactly(ZERO);
    }
  }

  /** Most blinds have no inverse under this modulus, and must not be blamed on the base. */
  @Test
  void aSecretBaseIsInvertedUnderAModulusOfSmallPrimes() {
    BigInteger modulus = BigInteger.valueOf(4 * 9 * 5 * 7);
    try (Engine engine = Engines.on(RealBackend.gmp(), 1)) {
      for (int value = -130; value < 130; value++) {
        BigInteger base = BigInteger.valueOf(value);
        Job job = engine.batch(modulus, List.of(base), List.of(ONE.negate()), Secrecy.BASE);
        if (base.gcd(modulus).equals(ONE)) {
          assertThat(run(job)).containsExactly(base.modInverse(modulus));
        } else {
          assertNoInverse(job, 0);
        }
      }
    }
  }

  /** Left alone, each of these would compute for many minutes. */
  @Test
  void cancellingStopsTheWork() {
    BigInteger modulus = numbers.odd(16_384);
    List<BigInteger> bases = Numbers.list(3000, () -> numbers.uniform(16_000));
    List<BigInteger> exponents = Numbers.list(3000, () -> numbers.exactly(32_768));
    try (Engine engine = Engines.on(RealBackend.gmp(), 2)) {
      for (Job job :
          List.of(
              engine.batch(modulus, bases, exponents, Secrecy.NONE),
              engine.product(modulus, bases, exponents, Secrecy.NONE),
              engine.fixedBase(modulus, bases.get(0), exponents, Secrecy.NONE),
              new Election(numbers, modulus, bases)
                  .ballot(false)
                  .get(1)
                  .plan(engine, Secrecy.NONE))) {
        CompletableFuture<?> future = job.start();
        Engines.waitUntil(() -> engine.statistics().runningTasks() > 0);
        future.cancel(false);
        Engines.settle(engine);
        assertThat(job.spent().getAsDouble()).isLessThan(job.seconds() / 2);
      }
      assertThat(engine.statistics().cache().builds()).isZero();
      assertThat(run(engine.batch(modulus, List.of(ONE), List.of(ONE), Secrecy.NONE)))
          .containsExactly(ONE);
    }
  }

  @Test
  void aJobKnowsTheTimeSpentOnIt() {
    try (Engine engine = Engines.on(RealBackend.gmp(), 1)) {
      Job job =
          engine.fixedBase(
              numbers.odd(1024),
              BigInteger.TEN,
              Numbers.list(50, () -> numbers.exactly(1024)),
              Secrecy.NONE);
      assertThat(job.spent().getAsDouble()).isZero();
      long start = System.nanoTime();
      run(job);
      assertThat(job.spent().getAsDouble())
          .isPositive()
          .isLessThan((System.nanoTime() - start) * 1e-9);
    }
  }

  private static void assertNoInverse(Job job, int index) {
    assertThatThrownBy(() -> run(job))
        .cause()
        .isInstanceOfSatisfying(
            NoInverseException.class, e -> assertThat(e.index()).isEqualTo(index));
  }

  /** At its true prices, no plan would take the emulated kernel. */
  private static Backend backend(RealBackend real) {
    return real == RealBackend.GMP ? real.get() : CountingBackend.preferred(real.get());
  }

  private BigInteger modulus() {
    int bits = numbers.oneOf(List.of(1, 2, 33, 64, 129, 518, 519));
    BigInteger odd = numbers.oneOf(numbers.oddModuli(bits));
    return numbers.below(4) == 0 ? odd.add(ONE) : odd;
  }

  /** Returns exponents of one length, or of very unequal ones. */
  private List<BigInteger> exponents(int count, boolean signed) {
    List<Integer> lengths =
        numbers.oneOf(List.of(List.of(31), List.of(97), List.of(5, 64, 65, 300)));
    return Numbers.list(
        count,
        () -> {
          BigInteger exponent = numbers.exponent(numbers.oneOf(lengths));
          return signed && numbers.below(2) == 0 ? exponent.negate() : exponent;
        });
  }
}

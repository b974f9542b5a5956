package org.twinexp.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.twinexp.backend.RealBackend;
import org.twinexp.engine.tables.FixedBaseChoice;
import org.twinexp.engine.tables.KnownBase;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.CountingBackend;
import org.twinexp.lanes.ModelBackend;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Secrecy;

/** The results of evaluate, and its plans as judged by counted operations on eight lanes. */
class EvaluationTest {
  private static final int LENGTH = 256;

  private final Numbers numbers = new Numbers(9);
  private final BigInteger modulus = numbers.prime(LENGTH);
  private final ModelBackend model = new ModelBackend(8);
  private final CountingBackend backend = CountingBackend.of(model);
  private final Engine engine = Engines.on(backend, 2);

  @AfterEach
  void everyTableIsFreedInTheEnd() {
    engine.close();
    assertThat(model.liveBytes()).isZero();
  }

  /** Each request comes again and again, so that its bases move from no table to kept ones. */
  @ParameterizedTest
  @EnumSource
  void randomRequestsMatchBigInteger(RealBackend real) {
    for (Secrecy secrecy : Secrecy.values()) {
      try (Engine tested = Engines.on(CountingBackend.preferred(real.get()), 3)) {
        for (int trial = 0; trial < (real.emulated() ? 2 : 6); trial++) {
          Formulas formulas =
              Formulas.random(numbers, numbers.exactly(numbers.oneOf(List.of(1, 2, 64, 150))));
          List<BigInteger> expected = formulas.results();
          for (int again = 0; again < (secrecy.hidesBases() ? 1 : 20); again++) {
            assertThat(Engines.run(formulas.plan(tested, secrecy))).isEqualTo(expected);
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void keysWithTablesOfTheirOwnShareTheLanes(FixedBaseChoice method) {
    List<BigInteger> keys = bases(16);
    try (Engine named = Engines.on(backend, new EngineSettings(2, method, 64 << 20))) {
      named.prepare(keys.stream().map(key -> new KnownBase(modulus, key, LENGTH)).toList());
      backend.takeCount();
      Formulas formulas = products(keys, 1);
      assertThat(Engines.run(formulas.plan(named, Secrecy.NONE))).isEqualTo(formulas.results());
      assertThat(named.statistics().cache().hits()).isEqualTo(16);
    }
    assertThat(backend.takeCount().products()).isLessThan(LENGTH);
  }

  @Test
  void theTermsOfAnOutputShareTheirSquaringsAndOutputsFillTheLanes() {
    Formulas formulas = products(bases(3 * 24), 3);
    assertThat(Engines.run(formulas.plan(engine, Secrecy.NONE))).isEqualTo(formulas.results());
    assertThat(backend.takeCount().squarings()).isLessThanOrEqualTo(3.0 * LENGTH);
  }

  @Test
  void basesWithOneExponentSlideTheirWindowsUnlessItIsSecret() {
    List<List<IndexedTerm>> outputs =
        IntStream.range(0, 24).mapToObj(i -> List.of(new IndexedTerm(i, 0))).toList();
    BigInteger exponent = numbers.exactly(1024).negate();
    Formulas formulas = new Formulas(modulus, bases(24), List.of(exponent), outputs);

    assertThat(Engines.run(formulas.plan(engine, Secrecy.NONE))).isEqualTo(formulas.results());
    Cost sliding = backend.takeCount();
    assertThat(Engines.run(formulas.plan(engine, Secrecy.EXPONENT))).isEqualTo(formulas.results());
    Cost fixed = backend.takeCount();

    assertThat(sliding.moves() + sliding.scanned()).isZero();
    assertThat(fixed.scanned()).isPositive();
    assertThat(sliding.products()).isLessThan(0.97 * fixed.products());
  }

  @Test
  void powersOfTwoTakeOneChainOfSquaringsForEachBase() {
    List<BigInteger> exponents = new ArrayList<>(List.of(BigInteger.ONE.shiftLeft(1200).negate()));
    IntStream.rangeClosed(1, 12).forEach(i -> exponents.add(BigInteger.ONE.shiftLeft(100 * i - 1)));
    List<List<IndexedTerm>> outputs =
        IntStream.range(0, 16 * 13)
            .mapToObj(i -> List.of(new IndexedTerm(i / 13, i % 13)))
            .toList();
    Formulas formulas = new Formulas(modulus, bases(16), exponents, outputs);
    assertThat(Engines.run(formulas.plan(engine, Secrecy.NONE))).isEqualTo(formulas.results());
    Cost counted = backend.takeCount();
    assertThat(counted.squarings()).isEqualTo(2 * 1200);
    assertThat(counted.multiplications()).isLessThan(100);
  }

  @Test
  void keysThatEachRequestUsesOnceEarnTables() {
    List<BigInteger> keys = bases(24);
    double first = work(products(keys, 1));
    for (int voter = 0; voter < 80; voter++) {
      work(products(keys, 1));
    }
    assertThat(engine.statistics().cache().tables()).isEqualTo(24);
    assertThat(work(products(keys, 1))).isLessThan(first / 2);
  }

  @Test
  void maskedBasesLeaveNothingThoughChallengesRepeatThem() {
    List<BigInteger> known = bases(3 + 20);
    for (int voter = 0; voter < 25; voter++) {
      Formulas ballot = new Election(numbers, modulus, known).ballot(false).get(1);
      for (int version = 0; version < 4; version++) {
        work(ballot);
      }
    }
    assertThat(engine.statistics().cache().tables()).isBetween(3L, (long) known.size());
    assertThat(model.liveBytes()).isLessThanOrEqualTo(engine.statistics().cache().bytes());
  }

  @Test
  void manyFrequentBasesGetOnlyAFewTablesAtOnce() {
    List<BigInteger> bases = bases(40);
    List<List<IndexedTerm>> outputs =
        IntStream.range(0, 40 * 32).mapToObj(i -> List.of(new IndexedTerm(i % 40, 0))).toList();
    work(new Formulas(modulus, bases, List.of(numbers.exactly(LENGTH)), outputs));
    assertThat(engine.statistics().cache().builds()).isEqualTo(16);
  }

  @Test
  void theEstimateIsCloseToTheCountedWork() {
    CountingBackend priced = CountingBackend.of(RealBackend.gmp());
    Formulas formulas = products(bases(240), 3);
    BigInteger large = numbers.odd(3072);
    try (Engine real = Engines.on(priced, 1)) {
      Job job =
          real.evaluate(
              large, formulas.bases(), formulas.exponents(), formulas.outputs(), Secrecy.NONE);
      Engines.run(job);
      double counted = priced.prices(large, Secrecy.NONE).seconds(priced.takeCount());
      assertThat(job.seconds() / counted).isBetween(0.98, 1.2);
    }
  }

  private List<BigInteger> bases(int count) {
    return new ArrayList<>(Numbers.list(count, () -> numbers.odd(LENGTH - 1)));
  }

  /** Uses each base once, with a fresh exponent, in outputs of so many terms. */
  private Formulas products(List<BigInteger> bases, int terms) {
    List<IndexedTerm> all =
        IntStream.range(0, bases.size()).mapToObj(i -> new IndexedTerm(i, i)).toList();
    return new Formulas(
        modulus,
        bases,
        Numbers.list(bases.size(), () -> numbers.exactly(LENGTH)),
        IntStream.range(0, bases.size() / terms)
            .mapToObj(i -> all.subList(i * terms, (i + 1) * terms))
            .toList());
  }

  /** Checks the results, and returns the multiplications, with any building that they caused. */
  private double work(Formulas formulas) {
    assertThat(Engines.run(formulas.plan(engine, Secrecy.NONE))).isEqualTo(formulas.results());
    Engines.settle(engine);
    return backend.takeCount().products();
  }
}

package org.twinexp.engine.planning;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.twinexp.algorithm.BucketProduct;
import org.twinexp.algorithm.SlicedProduct;
import org.twinexp.algorithm.SubsetProduct;
import org.twinexp.backend.BackendChoice;
import org.twinexp.backend.RealBackend;
import org.twinexp.backend.UnavailableException;
import org.twinexp.engine.Engine;
import org.twinexp.engine.Engines;
import org.twinexp.engine.IndexedTerm;
import org.twinexp.engine.Job;
import org.twinexp.engine.Power;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.lanes.Backend;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.CountingBackend;
import org.twinexp.lanes.ModelBackend;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Secrecy;

/** Judges plans by the operations that they count or estimate, never by the clock. */
class PlannerTest {
  private final Numbers numbers = new Numbers(6);
  private final BigInteger small = numbers.prime(61);
  private final BigInteger large = numbers.odd(3072);

  enum Operation {
    BATCH,
    PRODUCT,
    FIXED_BASE,
    EVALUATE;

    Job plan(Engine engine, BigInteger modulus, List<BigInteger> exponents) {
      return plan(engine, modulus, exponents, Secrecy.NONE);
    }

    Job plan(Engine engine, BigInteger modulus, List<BigInteger> exponents, Secrecy secrecy) {
      List<BigInteger> bases = Collections.nCopies(exponents.size(), BigInteger.TEN);
      return switch (this) {
        case BATCH -> engine.batch(modulus, bases, exponents, secrecy);
        case PRODUCT -> engine.product(modulus, bases, exponents, secrecy);
        case FIXED_BASE -> engine.fixedBase(modulus, BigInteger.TEN, exponents, secrecy);
        case EVALUATE ->
            engine.evaluate(
                modulus,
                bases,
                exponents,
                IntStream.range(0, bases.size())
                    .mapToObj(i -> List.of(new IndexedTerm(i, i)))
                    .toList(),
                secrecy);
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void shortExponentsCostInProportion(Operation operation) {
    assertThat(products(operation, exponents(200, 64)))
        .isLessThan(products(operation, exponents(200, 512)) / 4);
  }

  @ParameterizedTest
  @EnumSource
  void oneLongExponentDoesNotLengthenTheOthers(Operation operation) {
    List<BigInteger> mixed = new ArrayList<>(exponents(400, 64));
    double apart = products(operation, mixed) + products(operation, exponents(1, 4000));
    mixed.add(123, numbers.exactly(4000));
    assertThat(products(operation, mixed)).isLessThan(1.15 * apart);
  }

  @ParameterizedTest
  @EnumSource
  void negativeExponentsCostNextToNothingExtra(Operation operation) {
    List<BigInteger> positive = exponents(200, 1024);
    List<BigInteger> negative = positive.stream().map(BigInteger::negate).toList();
    assertThat(products(operation, negative)).isLessThan(1.03 * products(operation, positive));
  }

  @ParameterizedTest
  @EnumSource
  void tenTimesTheTermsCostNoMoreEach(Operation operation) {
    try (Engine engine = Engines.on(RealBackend.gmp(), 2)) {
      double previous = Double.MAX_VALUE;
      for (int count = 10; count <= 100_000; count *= 10) {
        List<BigInteger> exponents = Collections.nCopies(count, Numbers.allOnes(3071));
        double each = operation.plan(engine, large, exponents).seconds() / count;
        assertThat(each / 1.01).as("at %d", count).isLessThan(previous);
        previous = each;
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFewTermsAreNoSlowerThanGmpsOwnPower(Operation operation) {
    double single = RealBackend.gmp().powerSeconds(large, 3072);
    try (Engine engine = Engines.on(RealBackend.gmp(), 1)) {
      for (int count = 1; count <= 9; count++) {
        assertThat(operation.plan(engine, large, exponents(count, 3071)).seconds())
            .isLessThan(1.01 * count * single);
      }
    }
  }

  /** The HTTP interface promises clients this bound, so that they can split their calls. */
  @ParameterizedTest
  @EnumSource
  void noEstimateExceedsTwiceThatOfAPlainBatch(Operation operation) throws UnavailableException {
    assertPromisedBound(operation, RealBackend.gmp());
    assertPromisedBound(operation, BackendChoice.AUTO.pick(RealBackend.gmp()).backend());
  }

  private void assertPromisedBound(Operation operation, Backend backend) {
    try (Engine engine = Engines.on(backend, 2)) {
      for (int modulusBits : new int[] {64, 65, 520, 1024, 2048, 4096, 16_384}) {
        for (int length : new int[] {1, 64, 65, 3071}) {
          double scale = Math.pow((modulusBits + 512) / 3072.0, 2) * (length + 128) / 3072;
          List<BigInteger> exponents = Collections.nCopies(2000, Numbers.allOnes(length).negate());
          BigInteger modulus = numbers.odd(modulusBits);
          for (Secrecy secrecy : List.of(Secrecy.NONE, Secrecy.BOTH)) {
            assertThat(operation.plan(engine, modulus, exponents, secrecy).seconds())
                .as("%d/%d bits, %s", modulusBits, length, secrecy)
                .isLessThan(2 * 2000 * scale * engine.secondsPerPower());
          }
        }
      }
    }
  }

  @Test
  void reducingALongBaseIsPartOfTheEstimate() {
    BigInteger modulus = numbers.odd(1024);
    try (Engine engine = Engines.on(RealBackend.gmp(), 1)) {
      ToDoubleFunction<BigInteger> seconds =
          base ->
              engine
                  .powers(Collections.nCopies(1000, new Power(base, BigInteger.ONE, modulus)))
                  .seconds();
      double multiplication = RealBackend.gmp().prices(modulus, Secrecy.BOTH).multiply();
      double extra =
          seconds.applyAsDouble(numbers.exactly(32_768)) - seconds.applyAsDouble(BigInteger.TEN);
      assertThat(extra / 1000 / multiplication).isBetween(20.0, 80.0);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PRODUCT", "FIXED_BASE"})
  void secretExponentsTakeAFifthOfABatchsMultiplications(Operation operation) {
    List<BigInteger> exponents = exponents(400, 1024);
    CountingBackend backend = CountingBackend.of(new ModelBackend(8));
    try (Engine engine = Engines.on(backend, 1)) {
      Engines.run(operation.plan(engine, small, exponents, Secrecy.EXPONENT));
    }
    assertThat(backend.takeCount().products()).isLessThan(products(Operation.BATCH, exponents) / 5);
  }

  @Test
  void slowLanesAreLeftAlone() {
    CountingBackend slow = CountingBackend.of(RealBackend.IFMA_EMULATED.get());
    try (Engine engine = Engines.on(slow, 1)) {
      for (Operation operation : Operation.values()) {
        Engines.run(operation.plan(engine, large, exponents(2, 256)));
      }
    }
    assertThat(slow.takeCount().products()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8})
  void productsTakeAlgorithm2ThenBuckets(int width) {
    ProductPlanner planner = productPlanner(new ModelBackend(width), Secrecy.NONE, 1);
    assertThat(planner.blocks(large, 3072, 1000).method()).isInstanceOf(SubsetProduct.class);
    assertThat(planner.blocks(large, 3072, 100_000).method()).isInstanceOf(BucketProduct.class);
    planner = productPlanner(new ModelBackend(width), Secrecy.BOTH, 1);
    assertThat(planner.blocks(large, 3072, 100_000).method()).isInstanceOf(SlicedProduct.class);
  }

  @Test
  void aProductIsSharedAmongThreads() {
    ProductPlanner planner = productPlanner(new ModelBackend(8), Secrecy.NONE, 4);
    assertThat(planner.blocks(large, 3072, 1000).count() % 4).isZero();
  }

  @ParameterizedTest
  @EnumSource(names = {"NONE", "EXPONENT"})
  void workingMemoryIsBounded(Secrecy secrecy) {
    CountingBackend backend = CountingBackend.of(new ModelBackend(8));
    try (Engine engine = Engines.on(backend, 1)) {
      Engines.run(Operation.PRODUCT.plan(engine, small, exponents(70_000, 32), secrecy));
    }
    assertThat(backend.largestWorkingEntries() * 512.0)
        .isBetween(0.25 * Turn.WORKING_BYTES, 1.02 * Turn.WORKING_BYTES);
  }

  private static ProductPlanner productPlanner(Backend backend, Secrecy secrecy, int threads) {
    Backends backends = new Backends(backend, RealBackend.gmp());
    return new ProductPlanner(
        backends, new BatchPlanner(backends, new Tasks(threads)), secrecy, threads);
  }

  private double products(Operation operation, List<BigInteger> exponents) {
    CountingBackend backend = CountingBackend.of(new ModelBackend(8));
    try (Engine engine = Engines.on(backend, 1)) {
      Engines.run(operation.plan(engine, small, exponents));
    }
    return backend.takeCount().products();
  }

  private List<BigInteger> exponents(int count, int bits) {
    return Numbers.list(count, () -> numbers.exactly(bits));
  }
}

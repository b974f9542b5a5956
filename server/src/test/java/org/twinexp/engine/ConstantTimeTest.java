package org.twinexp.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.twinexp.algorithm.Batches;
import org.twinexp.engine.tables.FixedBaseChoice;
import org.twinexp.lanes.CountingBackend;
import org.twinexp.lanes.ModelBackend;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Timing;

/** Compares the operations and addresses that different exponents of one length cause. */
class ConstantTimeTest {
  private static final int LENGTH = 160;
  private static final int COUNT = 45;

  private final Numbers numbers = new Numbers(5);
  private final BigInteger modulus = numbers.prime(61);
  private final List<BigInteger> bases = Numbers.list(COUNT, () -> numbers.odd(60));

  enum Operation {
    BATCH,
    PRODUCT,
    COMB,
    RADIX
  }

  @ParameterizedTest
  @EnumSource
  void theScheduleIsTheSameForAllExponentsOfOneLength(Operation operation) {
    for (int width : new int[] {1, 8}) {
      assertThat(distinctTraces(operation, Timing.CONSTANT, width)).isOne();
    }
  }

  /** Also shows that the trace would notice a leak. */
  @ParameterizedTest
  @EnumSource
  void byDefaultOnlyBatchesHideTheirExponents(Operation operation) {
    assertThat(distinctTraces(operation, Timing.VARIABLE, 8))
        .isEqualTo(operation == Operation.BATCH ? 1 : 5);
  }

  @Test
  void m0m1IsRefused() {
    assertThatThrownBy(() -> new EngineSettings(1, Timing.CONSTANT, FixedBaseChoice.M0M1, 0))
        .hasMessageContaining("cannot run in constant time");
  }

  private long distinctTraces(Operation operation, Timing timing, int width) {
    List<Supplier<BigInteger>> kinds =
        List.of(
            () -> BigInteger.ONE.shiftLeft(LENGTH - 1),
            () -> Numbers.allOnes(LENGTH),
            () -> numbers.exactly(LENGTH),
            () -> numbers.exactly(LENGTH),
            () -> numbers.exactly(LENGTH - numbers.below(Batches.LENGTH_STEP)));
    return kinds.stream()
        .map(kind -> trace(operation, timing, width, Numbers.list(COUNT, kind)))
        .distinct()
        .count();
  }

  private List<String> trace(
      Operation operation, Timing timing, int width, List<BigInteger> exponents) {
    CountingBackend backend = CountingBackend.tracing(new ModelBackend(width));
    FixedBaseChoice choice =
        operation == Operation.RADIX ? FixedBaseChoice.RADIX : FixedBaseChoice.COMB;
    try (Engine engine = Engines.on(backend, new EngineSettings(1, timing, choice, 0))) {
      Job job =
          switch (operation) {
            case BATCH -> engine.batch(modulus, bases, exponents);
            case PRODUCT -> engine.product(modulus, bases, exponents);
            case COMB, RADIX -> engine.fixedBase(modulus, bases.get(0), exponents);
          };
      Engines.run(job);
    }
    assertThat(backend.trace()).hasSizeGreaterThan(LENGTH);
    return backend.trace();
  }
}

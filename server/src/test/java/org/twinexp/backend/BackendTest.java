package org.twinexp.backend;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.squareup.jnagmp.LibGmp;
import com.sun.jna.Native;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.twinexp.algorithm.FixedWindows;
import org.twinexp.lanes.Backend;
import org.twinexp.lanes.Bank;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.ModelBackend;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

class BackendTest {
  private static final BigInteger SMALL = BigInteger.valueOf(1_000_003);

  /** Both sides of the boundaries of each back end's limbs and tiles. */
  private static final int[] MODULUS_BITS = {
    1, 2, 3, 45, 46, 49, 50, 51, 52, 53, 63, 64, 65, 98, 104, 127, 128, 129, 143, 144, 147, 148,
    290, 291, 437, 438, 517, 518, 519, 520, 521, 1024, 1025, 1026, 1038, 1039, 1558, 1559, 2047,
    2048, 2049, 2054, 2055, 2078, 2079, 3072, 3083, 3084, 3118, 3119, 4096, 4112, 4113, 4158, 4159,
    6144, 8192, 8193, 16_384, 16_460, 16_638
  };

  private final Numbers numbers = new Numbers(1);

  @ParameterizedTest
  @EnumSource
  void powersMatchBigIntegerAtLimbBoundaries(RealBackend real) {
    Backend backend = real.get();
    for (int bits : MODULUS_BITS) {
      int length = real.emulated() && bits > 1100 ? 6 : 70;
      for (BigInteger modulus : numbers.oddModuli(bits)) {
        if (bits <= 16_460 || backend.serves(modulus)) {
          assertPowers(backend, modulus, length);
        }
      }
    }
  }

  @Test
  void gmpReducesAnyInteger() {
    for (int bits : MODULUS_BITS) {
      BigInteger modulus = numbers.exactly(bits);
      List<BigInteger> values = Numbers.list(12, () -> numbers.base(modulus));
      for (BigInteger value : values) {
        for (BigInteger signed : List.of(value, value.negate(), value.multiply(modulus).negate())) {
          assertThat(RealBackend.gmp().reduce(signed, modulus)).isEqualTo(signed.mod(modulus));
        }
      }
    }
  }

  @Test
  void gmpServesEvenModuli() {
    for (int bits : MODULUS_BITS) {
      for (BigInteger odd : numbers.oddModuli(bits)) {
        assertPowers(RealBackend.gmp(), odd.add(ONE), 20);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void fullLengthExponentsMatchBigInteger(RealBackend real) {
    assertPowers(real.get(), numbers.odd(2048), 2047);
  }

  @ParameterizedTest
  @CsvSource({"IFMA_EMULATED, 16638", "AVX512_EMULATED, 16460"})
  void kernelServesOddModuliUpToItsLimit(RealBackend real, int bits) {
    Backend kernel = real.get();
    assertThat(kernel.serves(Numbers.allOnes(bits))).isTrue();
    assertThat(kernel.serves(Numbers.allOnes(bits + 1))).isFalse();
    assertThat(kernel.serves(TWO)).isFalse();
    assertThatThrownBy(() -> kernel.open(TWO, Secrecy.BOTH, () -> {})).hasMessageContaining("even");
  }

  @ParameterizedTest
  @EnumSource
  void aProductOfZeroDivisorsReadsAsZero(RealBackend real) {
    BigInteger p = numbers.odd(250);
    BigInteger q = numbers.odd(262);
    try (Lanes lanes = real.get().open(p.multiply(q), Secrecy.BOTH, () -> {})) {
      Register a = lanes.newRegister();
      Register b = lanes.newRegister();
      lanes.load(a, List.of(p));
      lanes.load(b, List.of(q));
      lanes.multiply(a, a, b);
      assertThat(lanes.read(a, 1)).containsExactly(BigInteger.ZERO);
    }
  }

  @ParameterizedTest
  @EnumSource
  void misuseFailsBeforeItReachesNativeCode(RealBackend real) {
    try (Lanes lanes = real.get().open(SMALL, Secrecy.NONE, () -> {});
        Table foreign = real.get().newTable(Numbers.allOnes(2000), 4)) {
      Register register = lanes.newRegister();
      Table table = lanes.newTable(4);
      int[] zeros = new int[lanes.width()];
      int[] beyond = zeros.clone();
      beyond[beyond.length - 1] = 4;
      assertThatThrownBy(() -> lanes.gatherVarTime(register, table, beyond))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> lanes.scatterVarTime(table, beyond, register))
          .isInstanceOf(IndexOutOfBoundsException.class);
      Bank bank = lanes.newBank(Lanes.LOOKUPS);
      int[] digits = new int[Lanes.LOOKUPS];
      assertThatThrownBy(() -> lanes.lookUp(bank, 0, table, 0, 16, digits))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> lanes.lookUp(bank, 15, lanes.newTable(16), 0, 16, digits))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> lanes.lookUp(bank, 0, lanes.newTable(272), 0, 272, digits))
          .hasMessageContaining("cannot be sliced");
      assertThatThrownBy(() -> lanes.gatherVarTime(register, foreign, zeros))
          .hasMessageContaining("another back end or modulus");
      table.close();
      assertThatThrownBy(() -> lanes.gatherVarTime(register, table, zeros))
          .hasMessageContaining("freed");
    }
  }

  /** So many gathers are queued that a kernel's room for their copies is used several times. */
  @ParameterizedTest
  @EnumSource
  void eachLaneGathersFromItsOwnTable(RealBackend real) {
    try (Lanes lanes = real.get().open(SMALL, Secrecy.NONE, () -> {})) {
      int width = lanes.width();
      List<Table> tables = Numbers.list(width, () -> lanes.newTable(width));
      Bank bank = lanes.newBank(50);
      for (int i = 0; i < width; i++) {
        lanes.load(
            bank.get(0),
            IntStream.range(10 * i, 10 * i + width).mapToObj(BigInteger::valueOf).toList());
        lanes.scatterVarTime(tables.get(i), IntStream.range(0, width).toArray(), bank.get(0));
      }
      lanes.flush();

      IntFunction<int[]> entries = i -> new Random(i).ints(width, 0, width).toArray();
      IntStream.range(0, 50)
          .forEach(i -> lanes.gatherVarTime(bank.get(i), tables, entries.apply(i)));

      for (int i = 0; i < 50; i++) {
        int[] expected = entries.apply(i);
        Arrays.setAll(expected, lane -> 10 * lane + expected[lane]);
        assertThat(lanes.read(bank.get(i), width).stream().mapToInt(BigInteger::intValue).toArray())
            .isEqualTo(expected);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void closedLanesTouchNoMemory(RealBackend real) {
    Lanes lanes = real.get().open(SMALL, Secrecy.NONE, () -> {});
    Register a = lanes.newRegister();
    Register b = lanes.newRegister();
    lanes.load(a, List.of(TWO));
    lanes.flush();
    lanes.close();
    List<ThrowingCallable> uses =
        List.of(
            () -> lanes.copy(b, a),
            () -> lanes.setOne(b),
            () -> lanes.load(b, List.of(TWO)),
            () -> lanes.multiply(b, a, a),
            () -> lanes.square(a, 1),
            () -> lanes.read(a, 1),
            lanes::newRegister);
    uses.forEach(use -> assertThatThrownBy(use).hasMessageContaining("freed"));
  }

  /** The sums show the mode of the Java thread: only rounding to nearest leaves both at 1. */
  @ParameterizedTest
  @EnumSource
  void theRoundingModeIsUnchangedAfterACall(RealBackend real) {
    assertPowers(real.get(), numbers.odd(600), 20);
    double tiny = Math.scalb(1.0, -60 - numbers.below(2));
    assertThat(1 + tiny).isOne();
    assertThat(1 - tiny).isOne();
  }

  /** GMP's other multiplications branch on their operands, and so may a skipped subtraction. */
  @Test
  void gmpCallsOnlySideChannelSilentFunctionsInConstantTime() {
    for (Secrecy secrecy : List.of(Secrecy.EXPONENT, Secrecy.BASE, Secrecy.BOTH)) {
      assertThat(gmpCalls(secrecy)).containsExactly("sec_mul", "cnd_sub_n", "sec_sqr", "cnd_sub_n");
    }
    assertThat(gmpCalls(Secrecy.NONE)).containsExactly("mul_n", "sqr");
  }

  @ParameterizedTest
  @EnumSource
  void aLongRunOfSquaringsReachesCheckpoints(RealBackend real) {
    AtomicInteger checkpoints = new AtomicInteger();
    try (Lanes lanes = real.get().open(SMALL, Secrecy.BOTH, checkpoints::incrementAndGet)) {
      Register value = lanes.newRegister();
      lanes.load(value, List.of(TWO));
      lanes.square(value, 2600);
      assertThat(lanes.read(value, 1)).containsExactly(TWO.modPow(ONE.shiftLeft(2600), SMALL));
    }
    assertThat(checkpoints).hasValueGreaterThanOrEqualTo(10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"multiply", "square", "select", "lookUp", "gatherVarTime"})
  void selfTestRefusesABackendThatDropsAnOperation(String dropped) {
    Backend model = new ModelBackend(8);
    Backend broken =
        (Backend)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Backend.class},
                (proxy, method, arguments) -> {
                  Object result = method.invoke(model, arguments);
                  return result instanceof Lanes lanes ? dropping(lanes, dropped) : result;
                });
    assertThatThrownBy(() -> SelfTest.run(broken)).hasMessageContaining("failed its self-test");
  }

  @Test
  void jnaGmpAndTheLanesCallTheSameLibrary() {
    assertThat(GmpLibrary.version()).matches("([6-9]|\\d\\d)\\..*");
    assertThat(Native.getNativeLibrary(LibGmp.class)).isSameAs(Native.getNativeLibrary(Mpn.class));
  }

  private static List<String> gmpCalls(Secrecy secrecy) {
    RecordingMpn mpn = new RecordingMpn();
    try (Lanes lanes = new GmpLanes(mpn, SMALL, secrecy, () -> {})) {
      Register value = lanes.newRegister();
      lanes.setOne(value);
      lanes.multiply(value, value, value);
      lanes.square(value, 1);
    }
    return mpn.calls;
  }

  /** Replaces an operation by one that sets its target to 1. */
  private static Object dropping(Lanes lanes, String operation) {
    return Proxy.newProxyInstance(
        Lanes.class.getClassLoader(),
        new Class<?>[] {Lanes.class},
        (proxy, method, arguments) -> {
          if (method.getName().equals(operation)) {
            if (arguments[0] instanceof Bank bank) {
              method.invoke(lanes, arguments);
              lanes.setOne(bank.get(0));
            } else {
              lanes.setOne((Register) arguments[0]);
            }
            return null;
          }
          return method.invoke(lanes, arguments);
        });
  }

  /** Fills from one lane to one more than all of them. */
  private void assertPowers(Backend backend, BigInteger modulus, int length) {
    int count = 1 + numbers.below(9);
    List<BigInteger> bases = Numbers.list(count, () -> numbers.base(modulus));
    List<BigInteger> exponents = Numbers.list(count, () -> numbers.exponent(length));
    Secrecy secrecy = numbers.oneOf(List.of(Secrecy.values()));
    try (Lanes lanes = backend.open(modulus, secrecy, () -> {})) {
      assertThat(new FixedWindows(length < 10 ? 2 : 4).powers(lanes, bases, exponents, length))
          .as("%d bits, %s", modulus.bitLength(), secrecy)
          .isEqualTo(Numbers.powers(modulus, bases, exponents));
    }
  }
}

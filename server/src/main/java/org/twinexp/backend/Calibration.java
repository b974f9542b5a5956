package org.twinexp.backend;

import java.math.BigInteger;
import java.util.List;
import java.util.function.BiConsumer;
import org.twinexp.lanes.Backend;
import org.twinexp.lanes.Bank;
import org.twinexp.lanes.GeneralBackend;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/** Times a back end's operations on this machine, in seconds, under one 3072-bit modulus. */
final class Calibration {
  static final BigInteger MODULUS = BigInteger.ONE.shiftLeft(3072).subtract(BigInteger.valueOf(47));

  /** The length of the exponent in {@link #shortPower}. */
  static final int SHORT_BITS = 512;

  private static final BigInteger OPERAND = MODULUS.divide(BigInteger.valueOf(7));

  /** The table of five-bit windows, the usual choice at this size. */
  private static final int WINDOW_BITS = 5;

  private static final int REGISTERS = 1 << WINDOW_BITS;
  private static final int SLICED_ENTRIES = 128;
  private static final int OPERATIONS = 32;
  private static final int MIN_ROUNDS = 3;

  /** How long to look for a best round: for a price, and for one turn in a comparison. */
  private static final long PRICE_NANOS = 40_000_000;

  private static final long TURN_NANOS = 2_000_000;

  private Calibration() {}

  static double multiplication(Backend backend) {
    return each(backend, Calibration::multiply, PRICE_NANOS);
  }

  static double squaring(Backend backend) {
    return each(backend, Calibration::square, PRICE_NANOS) / WINDOW_BITS;
  }

  /** Times one of the registers that a select reads. */
  static double scannedRegister(Backend backend) {
    return each(backend, Calibration::select, PRICE_NANOS) / REGISTERS;
  }

  /** Times one of the entries that a lookup reads. What they hold makes no difference. */
  static double lookedUpEntry(Backend backend) {
    try (Table table = backend.newTable(MODULUS, SLICED_ENTRIES)) {
      int[] digits = new int[Lanes.LOOKUPS];
      BiConsumer<Lanes, Bank> lookUp =
          (lanes, bank) -> lanes.lookUp(bank, 0, table, 0, SLICED_ENTRIES, digits);
      return each(backend, lookUp, PRICE_NANOS) / SLICED_ENTRIES;
    }
  }

  static double shortPower(GeneralBackend backend) {
    return shortPower(backend, PRICE_NANOS);
  }

  /** Briefly times a part of a large batch, and scales it to one power of full length. */
  static double powerInBatch(Backend backend) {
    int length = MODULUS.bitLength();
    if (backend instanceof GeneralBackend general) {
      return shortPower(general, TURN_NANOS) * length / SHORT_BITS;
    }
    int width = backend.prices(MODULUS, Secrecy.BOTH).width();
    return each(backend, Calibration::window, TURN_NANOS) * length / WINDOW_BITS / width;
  }

  private static double shortPower(GeneralBackend backend, long nanos) {
    BigInteger exponent = MODULUS.shiftRight(MODULUS.bitLength() - SHORT_BITS);
    return best(() -> backend.power(OPERAND, exponent, MODULUS), nanos);
  }

  private static void window(Lanes lanes, Bank bank) {
    select(lanes, bank);
    square(lanes, bank);
    multiply(lanes, bank);
  }

  private static void multiply(Lanes lanes, Bank bank) {
    lanes.multiply(bank.get(0), bank.get(0), bank.get(1));
  }

  private static void square(Lanes lanes, Bank bank) {
    lanes.square(bank.get(0), WINDOW_BITS);
  }

  private static void select(Lanes lanes, Bank bank) {
    lanes.select(bank.get(0), bank, 1, REGISTERS, new int[lanes.width()]);
  }

  /** Takes the best of many short rounds, since a starting server is cold and busy. */
  private static double best(Runnable round, long nanos) {
    long best = Long.MAX_VALUE;
    long spent = 0;
    for (int rounds = 0; rounds < MIN_ROUNDS || spent < nanos; rounds++) {
      long start = System.nanoTime();
      round.run();
      long elapsed = System.nanoTime() - start;
      best = Math.min(best, elapsed);
      spent += elapsed;
    }
    return best * 1e-9;
  }

  private static double each(Backend backend, BiConsumer<Lanes, Bank> operation, long nanos) {
    try (Lanes lanes = backend.open(MODULUS, Secrecy.BOTH, () -> {})) {
      Bank bank = lanes.newBank(1 + REGISTERS);
      for (int i = 0; i <= REGISTERS; i++) {
        lanes.load(bank.get(i), List.of(OPERAND));
      }
      Runnable round =
          () -> {
            for (int i = 0; i < OPERATIONS; i++) {
              operation.accept(lanes, bank);
            }
            lanes.flush();
          };
      return best(round, nanos) / OPERATIONS;
    }
  }
}

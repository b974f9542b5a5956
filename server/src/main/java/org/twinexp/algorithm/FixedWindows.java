package org.twinexp.algorithm;

import java.math.BigInteger;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Words;

/**
 * Raises each base to its own exponent by fixed windows of w bits (HAC 14.82). Windows cannot
 * slide, since all lanes run in step.
 *
 * <p>Cost: for d = ⌈ℓ/w⌉ digits, 2^w - 2 for the table, (d - 1)w squarings and d - 1
 * multiplications. Storage: 2^w registers.
 */
public record FixedWindows(int windowBits) {
  /** Counts one pass in constant time, which gives a power in each lane. */
  public Cost cost(int length) {
    return shape(length)
        .cost(1, Secrecy.BOTH)
        .plus(Cost.ofMultiplications((1 << windowBits) - 2))
        .plus(Cost.ofConversions(2));
  }

  public List<BigInteger> powers(
      Lanes lanes, List<BigInteger> bases, List<BigInteger> exponents, int length) {
    int width = lanes.width();
    LaneRows table = LaneRows.create(lanes, 1, 1 << windowBits);
    Register base = lanes.newRegister();
    Register power = lanes.newRegister();
    Horner horner = new Horner(lanes);
    return Batches.inPasses(
        lanes,
        bases.size(),
        first -> {
          lanes.load(base, Batches.slice(bases, first, width));
          tabulate(lanes, base, power, windowBits, (value, digit) -> table.store(0, digit, value));
          Words[] words = Batches.unpack(exponents, first, width, length);
          return horner.walk(
              shape(length),
              table,
              (lane, row, column) -> (int) words[lane].bits(column * windowBits, windowBits));
        });
  }

  /** Reports the base's powers below 2^bits, each with its exponent. */
  static void tabulate(
      Lanes lanes, Register base, Register power, int bits, ObjIntConsumer<Register> store) {
    lanes.setOne(power);
    store.accept(power, 0);
    lanes.copy(power, base);
    store.accept(power, 1);
    for (int digit = 2; digit < 1 << bits; digit++) {
      lanes.multiply(power, power, base);
      store.accept(power, digit);
    }
  }

  private Horner.Shape shape(int length) {
    return new Horner.Shape(1, Batches.ceilDiv(length, windowBits), windowBits, windowBits);
  }
}

package org.twinexp.algorithm;

import java.math.BigInteger;
import java.util.List;
import org.twinexp.lanes.Bank;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Words;

/**
 * Raises many bases to one exponent by sliding windows of w bits (HAC 14.85). The lanes stay in
 * step because they share the recoding, and all read the same register, so nothing is looked up.
 *
 * <p>Cost: 2^(w-1) for the table, ℓ - 1 squarings and about ℓ/(w + 1) multiplications. Storage:
 * 2^(w-1) registers.
 *
 * <p>Leaks: the exponent, so it must be visible.
 */
public record SlidingWindows(int windowBits) {
  /** Counts one pass, which gives a power in each lane. */
  public Cost cost(int length) {
    return Cost.ofMultiplications(oddPowers() - 1 + length / (windowBits + 1.0))
        .plus(Cost.ofSquarings(length))
        .plus(Cost.ofConversions(2));
  }

  public List<BigInteger> powers(Lanes lanes, List<BigInteger> bases, BigInteger exponent) {
    int length = exponent.abs().bitLength();
    Words bits = new Words(exponent, length);
    Bank odd = lanes.newBank(oddPowers());
    Register result = lanes.newRegister();
    return Batches.inPasses(
        lanes,
        bases.size(),
        first -> {
          lanes.load(odd.get(0), Batches.slice(bases, first, lanes.width()));
          lanes.copy(result, odd.get(0));
          lanes.square(result, 1);
          for (int i = 1; i < oddPowers(); i++) {
            lanes.multiply(odd.get(i), odd.get(i - 1), result);
          }
          walk(lanes, result, odd, bits, length);
          return result;
        });
  }

  /** A window begins and ends with a one. The result covers the bits from {@code done} up. */
  private void walk(Lanes lanes, Register result, Bank odd, Words bits, int length) {
    lanes.setOne(result);
    int done = length;
    for (int top = length - 1; top >= 0; top--) {
      if (top < done && bits.bit(top) == 1) {
        int low = Math.max(0, top + 1 - windowBits);
        low += Long.numberOfTrailingZeros(bits.bits(low, top + 1 - low));
        lanes.square(result, done == length ? 0 : done - low);
        lanes.multiply(result, result, odd.get((int) bits.bits(low, top + 1 - low) / 2));
        done = low;
      }
    }
    lanes.square(result, done);
  }

  private int oddPowers() {
    return 1 << (windowBits - 1);
  }
}

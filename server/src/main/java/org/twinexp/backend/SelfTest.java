package org.twinexp.backend;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.twinexp.lanes.Backend;
import org.twinexp.lanes.Bank;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/**
 * Compares every operation of a back end with {@code BigInteger} before it is trusted. This guards
 * against a miscompiled kernel, and against a GMP whose undocumented {@code mpn_redc_1} has
 * changed.
 */
final class SelfTest {
  private static final int[] MODULUS_BITS = {61, 518, 2048, 3072, 4096};

  private SelfTest() {}

  static void run(Backend backend) throws UnavailableException {
    Random random = new Random(1);
    for (int bits : MODULUS_BITS) {
      BigInteger allOnes = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
      BigInteger odd = new BigInteger(bits, random).setBit(bits - 1).setBit(0);
      for (BigInteger modulus : List.of(allOnes, odd, odd.clearBit(0))) {
        for (Secrecy secrecy : List.of(Secrecy.NONE, Secrecy.BOTH)) {
          if (backend.serves(modulus) && !passes(backend, modulus, secrecy, random)) {
            throw new UnavailableException(
                "the back end " + backend + " failed its self-test at " + bits + " bits");
          }
        }
      }
    }
  }

  private static boolean passes(
      Backend backend, BigInteger modulus, Secrecy secrecy, Random random) {
    try (Lanes lanes = backend.open(modulus, secrecy, () -> {})) {
      int width = lanes.width();
      IntFunction<BigInteger> operand = lane -> new BigInteger(modulus.bitLength(), random);
      List<BigInteger> a = IntStream.range(0, width).mapToObj(operand).toList();
      List<BigInteger> b = IntStream.range(0, width).mapToObj(operand).toList();
      int[] straight = IntStream.range(0, width).toArray();
      int[] reversed = IntStream.range(0, width).map(lane -> width - 1 - lane).toArray();
      int[] alternating = IntStream.range(0, width).map(lane -> (lane + 1) % 2).toArray();

      Bank bank = lanes.newBank(2);
      Table table = lanes.newTable(width);
      Register result = lanes.newRegister();
      Register factor = lanes.newRegister();
      lanes.load(bank.get(0), a);
      lanes.load(bank.get(1), b);
      lanes.scatterVarTime(table, straight, bank.get(0));
      lanes.select(factor, bank, 0, 2, alternating);
      lanes.copy(result, factor);
      lanes.square(result, 2);
      lanes.gatherVarTime(factor, table, reversed);
      lanes.multiply(result, result, factor);
      lanes.multiply(result, result, bank.get(0));

      IntFunction<BigInteger> expected =
          lane ->
              (alternating[lane] == 0 ? a : b)
                  .get(lane)
                  .pow(4)
                  .multiply(a.get(reversed[lane]))
                  .multiply(a.get(lane))
                  .mod(modulus);
      return lanes.read(result, width).equals(IntStream.range(0, width).mapToObj(expected).toList())
          && looksUp(lanes, modulus, random);
    }
  }

  private static boolean looksUp(Lanes lanes, BigInteger modulus, Random random) {
    int width = lanes.width();
    int count = 2 * Lanes.LOOKUPS;
    List<BigInteger> values =
        Stream.generate(() -> new BigInteger(modulus.bitLength() - 1, random))
            .limit(count)
            .toList();
    Table entries = lanes.newTable(count);
    Table sliced = lanes.newTable(count);
    Bank results = lanes.newBank(Lanes.LOOKUPS / width);
    for (int first = 0; first < count; first += width) {
      lanes.load(results.get(0), values.subList(first, first + width));
      lanes.scatterVarTime(
          entries, IntStream.range(first, first + width).toArray(), results.get(0));
    }
    int[] digits = random.ints(Lanes.LOOKUPS, 0, count).toArray();
    lanes.slice(sliced, 0, entries, 0, count);
    lanes.lookUp(results, 0, sliced, 0, count, digits);

    List<BigInteger> found = new ArrayList<>();
    for (int i = 0; found.size() < Lanes.LOOKUPS; i++) {
      found.addAll(lanes.read(results.get(i), width));
    }
    return found.equals(IntStream.of(digits).mapToObj(values::get).toList());
  }
}

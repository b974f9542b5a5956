package org.twinexp.bench;

import com.squareup.jnagmp.Gmp;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.twinexp.backend.RealBackend;
import org.twinexp.engine.Engine;
import org.twinexp.engine.EngineSettings;
import org.twinexp.engine.tables.FixedBaseChoice;
import org.twinexp.lanes.Numbers;

/** Random operands of given lengths, the same in every run. The modulus has no special form. */
record Workload(
    BigInteger modulus, int length, List<BigInteger> bases, List<BigInteger> exponents) {
  /** Takes a size such as "3072/256": the bits of the modulus and of the exponents. */
  static Workload of(String size, int count) {
    String[] bits = size.split("/", -1);
    int modulusBits = Integer.parseInt(bits[0]);
    int length = Integer.parseInt(bits[1]);
    Numbers numbers = new Numbers(modulusBits);
    BigInteger modulus = numbers.odd(modulusBits);
    return new Workload(
        modulus,
        length,
        Numbers.list(count, () -> unit(numbers, modulus)),
        Numbers.list(count, () -> numbers.exactly(length)));
  }

  /** Makes an engine with one thread. Without a cache, every base is new to it. */
  static Engine engine(RealBackend backend, long cacheBytes) {
    return new Engine(
        backend.get(), RealBackend.gmp(), new EngineSettings(1, FixedBaseChoice.AUTO, cacheBytes));
  }

  int count() {
    return exponents.size();
  }

  BigInteger base() {
    return bases.get(0);
  }

  Workload first(int count) {
    return new Workload(modulus, length, bases.subList(0, count), exponents.subList(0, count));
  }

  /** Returns the same powers with another first base. */
  Workload rotated() {
    List<BigInteger> others = new ArrayList<>(bases);
    Collections.rotate(others, 1);
    return new Workload(modulus, length, others, exponents);
  }

  Workload negated() {
    return new Workload(
        modulus, length, bases, exponents.stream().map(BigInteger::negate).toList());
  }

  /** The baseline: {@code mpz_powm}, in the same copy of GMP that the server uses. */
  BigInteger mpzPowm(int index) {
    RealBackend.gmp();
    return Gmp.modPowInsecure(bases.get(index), exponents.get(index), modulus);
  }

  private static BigInteger unit(Numbers numbers, BigInteger modulus) {
    BigInteger base;
    do {
      base = numbers.uniform(modulus.bitLength() - 1);
    } while (RealBackend.gmp().inverseVarTime(base, modulus).isEmpty());
    return base;
  }
}

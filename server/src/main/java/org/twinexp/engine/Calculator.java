package org.twinexp.engine;

import java.math.BigInteger;
import java.util.List;
import org.twinexp.lanes.Secrecy;

/**
 * What the HTTP layer needs of the {@link Engine}. Its tests put one in that computes next to
 * nothing, and ends a job when they say so.
 *
 * <p>Planning is quick and computes nothing. Results are those of {@link BigInteger#modPow}, in the
 * order of the request. The secrecy changes no result, only what the computation may reveal.
 */
public interface Calculator {
  /** Plans each base to its exponent. */
  Job batch(
      BigInteger modulus, List<BigInteger> bases, List<BigInteger> exponents, Secrecy secrecy);

  /** Plans one result, the product of each base to its exponent. */
  Job product(
      BigInteger modulus, List<BigInteger> bases, List<BigInteger> exponents, Secrecy secrecy);

  /** Plans one base to each exponent. */
  Job fixedBase(BigInteger modulus, BigInteger base, List<BigInteger> exponents, Secrecy secrecy);

  /**
   * Plans, for each output, the product of its terms' powers. Every index is within its list. If a
   * base has no inverse, the failure names the index of a negative exponent of it.
   */
  Job evaluate(
      BigInteger modulus,
      List<BigInteger> bases,
      List<BigInteger> exponents,
      List<List<IndexedTerm>> outputs,
      Secrecy secrecy);

  /** Plans powers that each have a modulus of their own. Bases and exponents are secret. */
  Job powers(List<Power> powers);

  /** Returns the name of the preferred back end. */
  String backend();

  /** Estimates the seconds of one core for one 3072-bit power in a large batch. */
  double secondsPerPower();

  Statistics statistics();
}

package org.twinexp.lanes;

import java.math.BigInteger;
import java.util.Optional;

/** A back end that serves every modulus, and also works on whole numbers one at a time. */
public interface GeneralBackend extends Backend {
  @Override
  default boolean serves(BigInteger modulus) {
    return true;
  }

  /**
   * Computes one power in constant time, in a single call that cannot be stopped. The modulus is
   * odd, and neither operand is negative.
   */
  BigInteger power(BigInteger base, BigInteger exponent, BigInteger modulus);

  /** Estimates {@link #power}. */
  double powerSeconds(BigInteger modulus, int exponentLength);

  /** Returns {@code value.mod(modulus)}. Leaks: the value's sign and its number of limbs. */
  BigInteger reduce(BigInteger value, BigInteger modulus);

  /** Estimates {@link #reduce}. */
  double reductionSeconds(BigInteger value, BigInteger modulus);

  /** Estimates {@link #inverseVarTime} of a reduced value. */
  double inverseSeconds(BigInteger modulus);

  /** Returns the inverse, if there is one. */
  Optional<BigInteger> inverseVarTime(BigInteger value, BigInteger modulus);

  BigInteger gcdVarTime(BigInteger value, BigInteger modulus);
}

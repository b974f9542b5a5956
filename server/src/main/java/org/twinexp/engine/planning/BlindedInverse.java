package org.twinexp.engine.planning;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import org.twinexp.algorithm.PlainProduct;
import org.twinexp.lanes.Arithmetic;
import org.twinexp.lanes.GeneralBackend;
import org.twinexp.lanes.Secrecy;

/**
 * Inverts a secret x as r/(xr), for a fresh random r. Euclid's algorithm branches on all of its
 * input, and it gets only xr, which is uniform whatever x is.
 */
record BlindedInverse(GeneralBackend general, BigInteger modulus) {
  private static final SecureRandom RANDOM = new SecureRandom();

  /** With so many more bits, a random number is as good as uniform once it is reduced. */
  private static final int EXTRA_BITS = 128;

  /**
   * Allows for two draws. A large prime needs one, and no modulus of 16,384 bits over 17 on
   * average.
   */
  double seconds() {
    Arithmetic arithmetic = arithmetic();
    double product = arithmetic.prices().open() + arithmetic.seconds(PlainProduct.cost(2));
    return 2 * (general.inverseSeconds(modulus) + product);
  }

  /** Returns the inverse, if there is one. */
  Optional<BigInteger> of(BigInteger secret) {
    while (true) {
      BigInteger blind =
          general.reduce(new BigInteger(modulus.bitLength() + EXTRA_BITS, RANDOM), modulus);
      BigInteger blinded = multiply(secret, blind);
      Optional<BigInteger> inverse = general.inverseVarTime(blinded, modulus);
      if (inverse.isPresent()) {
        return Optional.of(multiply(inverse.get(), blind));
      }
      // If the secret has an inverse, then all that xr shares with the modulus comes from r.
      BigInteger shared = general.gcdVarTime(blinded, modulus);
      if (general.reduce(blind, shared).signum() != 0) {
        return Optional.empty();
      }
    }
  }

  private BigInteger multiply(BigInteger left, BigInteger right) {
    List<List<BigInteger>> factors = List.of(List.of(left, right));
    return arithmetic().compute(() -> {}, lanes -> PlainProduct.ofEach(lanes, factors)).get(0);
  }

  private Arithmetic arithmetic() {
    return new Arithmetic(general, modulus, Secrecy.BASE);
  }
}

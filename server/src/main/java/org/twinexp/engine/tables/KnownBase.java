package org.twinexp.engine.tables;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.twinexp.lanes.GeneralBackend;
import org.twinexp.lanes.Secrecy;

/** A public base whose tables are built at start and never evicted. */
public record KnownBase(BigInteger modulus, BigInteger base, int exponentBits) {
  /** Keeps a mistyped length from holding up the start. */
  static final int MAX_EXPONENT_BITS = 1 << 16;

  public KnownBase {
    if (modulus.signum() <= 0) {
      throw new IllegalArgumentException("the modulus must be at least 1");
    }
    if (exponentBits < 1 || exponentBits > MAX_EXPONENT_BITS) {
      throw new IllegalArgumentException("exponent-bits must be from 1 to " + MAX_EXPONENT_BITS);
    }
  }

  /** Names its table, and that of its inverse if it has one. */
  List<TableKey> keys(GeneralBackend general, Secrecy secrecy) {
    boolean invertible = general.inverseVarTime(base, modulus).isPresent();
    return (invertible ? Stream.of(false, true) : Stream.of(false))
        .map(
            inverse ->
                TableKey.covering(modulus, base.mod(modulus), inverse, exponentBits, secrecy))
        .toList();
  }
}

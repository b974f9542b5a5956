package org.twinexp.engine.planning;

import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A base of a request. Its terms share this object, so that it is reduced and inverted only once,
 * and not before the job runs.
 */
public final class Base {
  private final BigInteger modulus;
  private final BigInteger given;
  private @Nullable BigInteger reduced;
  private @Nullable BigInteger inverse;

  public Base(BigInteger modulus, BigInteger given) {
    if (modulus.signum() <= 0) {
      throw new IllegalArgumentException("the modulus must be at least 1");
    }
    this.modulus = modulus;
    this.given = given;
  }

  BigInteger modulus() {
    return modulus;
  }

  BigInteger given() {
    return given;
  }

  synchronized BigInteger reduced() {
    if (reduced == null) {
      reduced = given.mod(modulus);
    }
    return reduced;
  }

  /** Needs the job's {@link Inversions} to be done. */
  synchronized BigInteger inverse() {
    return Objects.requireNonNull(inverse);
  }

  synchronized void setInverse(BigInteger value) {
    inverse = value;
  }
}

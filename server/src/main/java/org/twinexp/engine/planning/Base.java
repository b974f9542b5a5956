package org.twinexp.engine.planning;

import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.twinexp.lanes.GeneralBackend;
import org.twinexp.lanes.Lanes;

/**
 * A base of a request. Its terms share this object, so that it is reduced and inverted only once,
 * and not before the job runs.
 */
public final class Base {
  private final GeneralBackend general;
  private final BigInteger modulus;
  private final BigInteger given;
  private @Nullable BigInteger value;
  private @Nullable BigInteger inverse;

  public Base(GeneralBackend general, BigInteger modulus, BigInteger given) {
    if (modulus.signum() <= 0) {
      throw new IllegalArgumentException("the modulus must be at least 1");
    }
    this.general = general;
    this.modulus = modulus;
    this.given = given;
  }

  BigInteger modulus() {
    return modulus;
  }

  BigInteger given() {
    return given;
  }

  boolean needsReducing() {
    return !Lanes.fits(given, modulus);
  }

  /**
   * Returns the base as lanes can load it. That may exceed the modulus, since comparing the two
   * would branch on a secret.
   */
  synchronized BigInteger value() {
    if (value == null) {
      value = needsReducing() ? general.reduce(given, modulus) : given;
    }
    return value;
  }

  /** Needs the job's {@link Inversions} to be done. */
  synchronized BigInteger inverse() {
    return Objects.requireNonNull(inverse);
  }

  synchronized void setInverse(BigInteger value) {
    inverse = value;
  }
}

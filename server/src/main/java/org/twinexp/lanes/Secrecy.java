package org.twinexp.lanes;

/**
 * Which operands of a computation are secret, and so steer no branch and no address.
 *
 * <p>The modulus and the number of items are always visible. So are an operand's sign, its length
 * rounded up to 32 bits, and whether it is zero.
 */
public enum Secrecy {
  NONE,
  EXPONENT,
  BASE,
  BOTH;

  public boolean hidesExponents() {
    return this == EXPONENT || this == BOTH;
  }

  public boolean hidesBases() {
    return this == BASE || this == BOTH;
  }

  /** A power is secret if its base or its exponent is. */
  public boolean hidesResidues() {
    return this != NONE;
  }

  /** Returns the secrecy of work on the bases alone. */
  public Secrecy ofBases() {
    return hidesBases() ? BASE : NONE;
  }
}

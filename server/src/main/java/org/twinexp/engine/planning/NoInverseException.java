package org.twinexp.engine.planning;

/** An exponent is negative, and its base shares a factor with the modulus. */
public final class NoInverseException extends ArithmeticException {
  private static final long serialVersionUID = 1;

  private final int index;

  NoInverseException(int index) {
    super("item " + index + " has a negative exponent and a base with no inverse");
    this.index = index;
  }

  /** Returns the position of the item in its request. */
  public int index() {
    return index;
  }
}

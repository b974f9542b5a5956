package org.twinexp.engine.tables;

/** The kind of table for a fixed base with visible exponents. Secret ones always get a comb. */
public enum FixedBaseChoice {
  /** The comb or radix R, by cost. m0m1 beats the comb at no size, so it is not searched. */
  AUTO,
  COMB,
  RADIX,
  M0M1
}

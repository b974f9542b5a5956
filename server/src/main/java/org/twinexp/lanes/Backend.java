package org.twinexp.lanes;

import java.math.BigInteger;

/** A source of {@link Lanes}. Thread-safe. Every method needs a modulus that it serves. */
public interface Backend {
  String name();

  /** Tells whether the back end works with this modulus, which is at least 1. */
  boolean serves(BigInteger modulus);

  Prices prices(BigInteger modulus, Secrecy secrecy);

  /**
   * Opens lanes for the calling thread.
   *
   * @param checkpoint runs every few hundred multiplications, and may throw to stop the work
   */
  Lanes open(BigInteger modulus, Secrecy secrecy, Runnable checkpoint);

  /** Makes a table that outlives the lanes that fill it. The caller closes it. */
  Table newTable(BigInteger modulus, int size);
}

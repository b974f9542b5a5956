package org.twinexp.algorithm;

import java.math.BigInteger;
import org.twinexp.lanes.Backend;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/** Builds a fixed-base table without the engine. */
public final class Tables {
  private Tables() {}

  /** Fills the rows from the last to the first, since their order must not matter. */
  public static Table build(
      Backend backend, FixedBaseMethod method, BigInteger modulus, BigInteger base) {
    Table table = backend.newTable(modulus, method.entries());
    try (Lanes lanes = backend.open(modulus, Secrecy.NONE, () -> {})) {
      method.seed(lanes, table, base, value -> value.modInverse(modulus));
      int width = lanes.width();
      for (int row = (method.rows() - 1) / width * width; row >= 0; row -= width) {
        method.fill(lanes, table, row);
      }
      lanes.flush();
    }
    return table;
  }
}

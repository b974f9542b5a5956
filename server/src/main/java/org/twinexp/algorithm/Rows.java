package org.twinexp.algorithm;

import org.twinexp.lanes.Register;

/** Precomputed factors, one for each row and digit. The factor for digit 0 is 1. */
interface Rows {
  /** Gives each lane the factor for its digit. */
  void fetch(Register target, int row, int[] digits);
}

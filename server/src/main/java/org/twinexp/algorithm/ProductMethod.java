package org.twinexp.algorithm;

import java.math.BigInteger;
import java.util.List;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;

/**
 * Computes one block of a product of powers. Storage grows with the block, so a long product is cut
 * into several.
 */
public sealed interface ProductMethod permits SubsetProduct, BucketProduct, SlicedProduct {
  Cost cost(int terms, int length, int width);

  /** Returns the most terms whose tables fit in so many entries, which may be none. */
  int capacity(int entries, int width);

  /** Returns at most one factor for each lane. Their product is that of the powers. */
  List<BigInteger> factors(
      Lanes lanes, List<BigInteger> bases, List<BigInteger> exponents, int length);
}

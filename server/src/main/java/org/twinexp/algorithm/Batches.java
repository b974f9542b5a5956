package org.twinexp.algorithm;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Words;

/** Spreads lists over lanes. */
public final class Batches {
  /** Lengths are rounded up to this, so that a few leading zero bits do not show in the time. */
  public static final int LENGTH_STEP = 32;

  private Batches() {}

  /** Returns the length that an algorithm is told for an exponent of so many bits. */
  public static int publicLength(int bits) {
    return Math.max(1, ceilDiv(bits, LENGTH_STEP)) * LENGTH_STEP;
  }

  public static int ceilDiv(int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
  }

  /** Returns up to {@code count} items from {@code first} on: fewer or none at the list's end. */
  public static <T> List<T> slice(List<T> items, int first, int count) {
    return items.subList(Math.min(first, items.size()), Math.min(first + count, items.size()));
  }

  /** Returns one item of each list, or the filler for a list that is too short. */
  static <T> List<T> column(List<List<T>> lists, int index, T filler) {
    return lists.stream().map(list -> index < list.size() ? list.get(index) : filler).toList();
  }

  /** Unpacks {@code count} exponents from {@code first} on, with zeros beyond the list's end. */
  static Words[] unpack(List<BigInteger> exponents, int first, int count, int length) {
    Words[] words = new Words[count];
    for (int i = 0; i < count; i++) {
      boolean present = first + i < exponents.size();
      words[i] = new Words(present ? exponents.get(first + i) : BigInteger.ZERO, length);
    }
    return words;
  }

  /** Collects {@code count} results from passes that each start at a given item. */
  static List<BigInteger> inPasses(Lanes lanes, int count, IntFunction<Register> pass) {
    List<BigInteger> results = new ArrayList<>(count);
    for (int first = 0; first < count; first += lanes.width()) {
      results.addAll(lanes.read(pass.apply(first), Math.min(lanes.width(), count - first)));
    }
    return results;
  }
}

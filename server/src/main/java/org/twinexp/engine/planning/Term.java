package org.twinexp.engine.planning;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.twinexp.algorithm.Batches;

/**
 * One power of a request, and a factor of one of its outputs.
 *
 * @param index the exponent's place in the request
 * @param length the exponent's length as plans and algorithms see it
 */
public record Term(int output, Base base, BigInteger exponent, int index, int length) {
  static final Comparator<Term> LONGEST_FIRST = Comparator.comparingInt(term -> -term.length);

  public Term(int output, Base base, BigInteger exponent, int index) {
    this(output, base, exponent, index, Batches.publicLength(exponent.abs().bitLength()));
  }

  static List<BigInteger> bases(List<Term> terms) {
    return terms.stream().map(Term::baseOrInverse).toList();
  }

  static List<BigInteger> exponents(List<Term> terms) {
    return terms.stream().map(Term::exponent).toList();
  }

  /** Collects the terms that have the same key, in the order of their first appearance. */
  static Collection<List<Term>> groups(List<Term> terms, Function<Term, ?> key) {
    Map<Object, List<Term>> groups = new LinkedHashMap<>();
    terms.forEach(t -> groups.computeIfAbsent(key.apply(t), same -> new ArrayList<>(1)).add(t));
    return groups.values();
  }

  /** Sorts terms longest first, and starts a new run at each that is too short for the last. */
  static List<List<Term>> runs(List<Term> terms, double leastShareOfLongest) {
    List<List<Term>> runs = new ArrayList<>();
    List<Term> sorted = longestFirst(terms);
    for (int start = 0, end = 1; end <= sorted.size(); end++) {
      if (end == sorted.size()
          || sorted.get(end).length < leastShareOfLongest * sorted.get(start).length) {
        runs.add(sorted.subList(start, end));
        start = end;
      }
    }
    return runs;
  }

  static List<Term> longestFirst(List<Term> terms) {
    List<Term> sorted = new ArrayList<>(terms);
    sorted.sort(LONGEST_FIRST);
    return sorted;
  }

  /** Returns what the exponent's magnitude applies to. */
  BigInteger baseOrInverse() {
    return negative() ? base.inverse() : base.value();
  }

  BigInteger modulus() {
    return base.modulus();
  }

  boolean negative() {
    return exponent.signum() < 0;
  }

  /** Leaves the operands out, so that no log can hold them. */
  @Override
  public String toString() {
    return "Term of " + output;
  }
}

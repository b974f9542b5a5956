package org.twinexp.engine.planning;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.twinexp.algorithm.Batches;
import org.twinexp.algorithm.SquaringChain;
import org.twinexp.lanes.Arithmetic;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.Secrecy;

/**
 * Plans terms whose visible exponents are ±2^k, as a client with one server sends them. All such
 * terms of a base take one chain of squarings, and different bases fill the lanes.
 */
record ChainPlanner(Backends backends, Inversions inversions, Secrecy secrecy) {
  /** A shorter power of two is cheap by any method. */
  private static final int MIN_SQUARINGS = 64;

  boolean takes(Term term) {
    if (secrecy.hidesExponents()) {
      return false;
    }
    BigInteger magnitude = term.exponent().abs();
    return magnitude.bitLength() > MIN_SQUARINGS && magnitude.bitCount() == 1;
  }

  Plan plan(BigInteger modulus, List<Term> terms) {
    Arithmetic arithmetic = backends.fastest(modulus, secrecy);
    List<List<Term>> chains = List.copyOf(Term.groups(terms, Term::base));
    List<Plan> passes = new ArrayList<>();
    for (int first = 0; first < chains.size(); first += arithmetic.width()) {
      passes.add(pass(arithmetic, Batches.slice(chains, first, arithmetic.width())));
    }
    return Plan.all(passes);
  }

  /** A chain ignores the signs. The powers of negative exponents are inverted afterwards. */
  private Plan pass(Arithmetic arithmetic, List<List<Term>> chains) {
    List<Term> terms =
        chains.stream().flatMap(List::stream).sorted(Comparator.comparing(Term::negative)).toList();
    int positive = (int) terms.stream().filter(term -> !term.negative()).count();
    List<Base> bases = chains.stream().map(chain -> chain.get(0).base()).toList();
    SortedSet<Integer> stops = new TreeSet<>(terms.stream().map(ChainPlanner::stop).toList());
    double seconds =
        arithmetic.prices().open()
            + arithmetic.seconds(SquaringChain.cost(stops))
            + inversions.seconds(arithmetic.modulus(), terms.size() - positive);
    return Plan.task(
        seconds,
        terms,
        turn -> {
          List<BigInteger> starts = bases.stream().map(Base::value).toList();
          Map<Integer, List<BigInteger>> byStop =
              arithmetic.compute(turn::checkpoint, l -> SquaringChain.powers(l, starts, stops));
          List<BigInteger> powers = new ArrayList<>();
          for (Term term : terms) {
            powers.add(
                Objects.requireNonNull(byStop.get(stop(term))).get(bases.indexOf(term.base())));
          }
          List<BigInteger> negative = powers.subList(positive, powers.size());
          Collections.copy(negative, inversions.invert(turn, arithmetic.modulus(), negative));
          return powers;
        });
  }

  private static int stop(Term term) {
    return term.exponent().getLowestSetBit();
  }
}

package org.twinexp.engine.planning;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.twinexp.algorithm.Batches;
import org.twinexp.algorithm.BulkInverse;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.lanes.Arithmetic;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.Secrecy;

/**
 * Inverts the bases of negative exponents, before any power is computed. A request with no answer
 * therefore fails early, and names the first such exponent whose base has no inverse.
 */
record Inversions(Backends backends, Secrecy secrecy) {
  /** The values that share one inversion in each lane. */
  private static final int BLOCK = 512;

  /** Up to this many values are inverted one at a time. */
  private static final int FEW = 8;

  /** Makes a plan wait for the inverses that its terms need. Also prices reducing long bases. */
  Plan before(Plan plan, List<Term> terms) {
    Set<Base> seen = new HashSet<>();
    List<Term> negative =
        terms.stream()
            .filter(Term::negative)
            .sorted(Comparator.comparingInt(Term::index))
            .filter(term -> seen.add(term.base()))
            .toList();
    List<List<Term>> blocks = new ArrayList<>();
    for (List<Term> sameModulus : Term.groups(negative, Term::modulus)) {
      for (int first = 0; first < sameModulus.size(); first += BLOCK) {
        blocks.add(Batches.slice(sameModulus, first, BLOCK));
      }
    }
    double seconds =
        terms.stream()
            .map(Term::base)
            .filter(Base::needsReducing)
            .distinct()
            .mapToDouble(base -> backends.general().reductionSeconds(base.given(), base.modulus()))
            .sum();
    for (List<Term> block : blocks) {
      seconds += Plan.TASK_SECONDS + seconds(block.get(0).modulus(), block.size());
    }
    return plan.after(
        seconds,
        turn ->
            Turn.all(blocks.stream().map(b -> turn.run(() -> setInverses(turn, b))).toList())
                .thenAccept(Inversions::requireAll));
  }

  /** Estimates {@link #invert}. */
  double seconds(BigInteger modulus, int count) {
    double each =
        secrecy.hidesBases()
            ? new BlindedInverse(backends.general(), modulus).seconds()
            : backends.general().inverseSeconds(modulus);
    if (count <= FEW) {
      return count * each;
    }
    Arithmetic arithmetic = backends.fastest(modulus, secrecy.ofBases());
    return arithmetic.seconds(BulkInverse.cost(count, arithmetic.width()))
        + arithmetic.prices().open()
        + Batches.ceilDiv(count, BLOCK) * arithmetic.width() * each;
  }

  /** Inverts bases, or their powers by visible exponents, or throws {@link ArithmeticException}. */
  List<BigInteger> invert(Turn turn, BigInteger modulus, List<BigInteger> values) {
    UnaryOperator<BigInteger> one =
        value -> inverse(value, modulus).orElseThrow(ArithmeticException::new);
    if (values.size() <= FEW) {
      return values.stream().map(one).toList();
    }
    Arithmetic arithmetic = backends.fastest(modulus, secrecy.ofBases());
    List<BigInteger> inverses = new ArrayList<>();
    for (int first = 0; first < values.size(); first += BLOCK) {
      List<BigInteger> block = Batches.slice(values, first, BLOCK);
      inverses.addAll(arithmetic.compute(turn::checkpoint, l -> BulkInverse.of(l, block, one)));
    }
    return inverses;
  }

  private Optional<BigInteger> inverse(BigInteger value, BigInteger modulus) {
    return secrecy.hidesBases()
        ? new BlindedInverse(backends.general(), modulus).of(value)
        : backends.general().inverseVarTime(value, modulus);
  }

  /** Returns the first term whose base has no inverse, if there is one. Halving finds it. */
  private Optional<Term> setInverses(Turn turn, List<Term> terms) {
    try {
      List<BigInteger> bases = terms.stream().map(term -> term.base().value()).toList();
      Iterator<BigInteger> inverses = invert(turn, terms.get(0).modulus(), bases).iterator();
      terms.forEach(term -> term.base().setInverse(inverses.next()));
      return Optional.empty();
    } catch (ArithmeticException someHasNone) {
      int half = terms.size() / 2;
      return half == 0
          ? Optional.of(terms.get(0))
          : setInverses(turn, terms.subList(0, half))
              .or(() -> setInverses(turn, terms.subList(half, terms.size())));
    }
  }

  private static void requireAll(List<Optional<Term>> failures) {
    OptionalInt first = failures.stream().flatMap(Optional::stream).mapToInt(Term::index).min();
    if (first.isPresent()) {
      throw new NoInverseException(first.getAsInt());
    }
  }
}

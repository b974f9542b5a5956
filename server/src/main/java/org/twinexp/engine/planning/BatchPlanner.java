package org.twinexp.engine.planning;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.twinexp.algorithm.Batches;
import org.twinexp.algorithm.FixedWindows;
import org.twinexp.lanes.Arithmetic;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.Cheapest;
import org.twinexp.lanes.Secrecy;

/** Plans independent powers, always in constant time: by fixed windows, or by GMP's own power. */
record BatchPlanner(Backends backends, Tasks tasks) {
  private static final int MAX_WINDOW_BITS = 7;

  /** GMP's power has no checkpoints, so it is used only where it takes less than this. */
  private static final double MAX_WHOLE_POWER_SECONDS = 0.15;

  /** Lanes must promise this much of a gain, so that a wrong estimate does not lose to GMP. */
  private static final double MARGIN = 1.25;

  /** One way to compute terms of a given length, and how to make a task of some of them. */
  private record Pass(int width, double seconds, BiFunction<Double, List<Term>, Plan> task) {
    double secondsFor(int count) {
      return Batches.ceilDiv(count, width) * seconds;
    }
  }

  /** Plans terms of one modulus, longest first. */
  Plan plan(List<Term> terms) {
    List<Arithmetic> serving = backends.serving(terms.get(0).modulus(), Secrecy.BOTH);
    List<Plan> plans = new ArrayList<>();
    for (int first = 0; first < terms.size(); ) {
      int length = terms.get(first).length();
      // The terms that could share this pass count as so many of its own length.
      List<Term> company = Batches.slice(terms, first, serving.get(0).width());
      int count = Batches.ceilDiv(company.stream().mapToInt(Term::length).sum(), length);
      Pass pass = cheapest(serving, length, count);
      List<Term> task = tasks.next(terms, first, pass.width(), pass.seconds());
      plans.add(pass.task().apply(pass.secondsFor(task.size()), task));
      first += task.size();
    }
    return Plan.all(plans);
  }

  /** Estimates one power of a large batch. */
  double secondsPerPower(BigInteger modulus, int length) {
    List<Arithmetic> serving = backends.serving(modulus, Secrecy.BOTH);
    int count = serving.get(0).width();
    return cheapest(serving, length, count).secondsFor(count) / count;
  }

  private Pass cheapest(List<Arithmetic> serving, int length, int count) {
    Pass alone = oneAtATime(serving.get(serving.size() - 1), length);
    if (serving.size() == 1) {
      return alone;
    }
    Pass together = windows(serving.get(0), length);
    return together.secondsFor(count) * MARGIN < alone.secondsFor(count) ? together : alone;
  }

  private Pass oneAtATime(Arithmetic general, int length) {
    BigInteger modulus = general.modulus();
    double each = backends.general().powerSeconds(modulus, length);
    if (!modulus.testBit(0) || each > MAX_WHOLE_POWER_SECONDS) {
      return windows(general, length);
    }
    return new Pass(1, each, (seconds, terms) -> Plan.task(seconds, terms, turn -> powers(terms)));
  }

  private List<BigInteger> powers(List<Term> terms) {
    List<BigInteger> powers = new ArrayList<>();
    for (BigInteger base : Term.bases(terms)) {
      Term term = terms.get(powers.size());
      powers.add(backends.general().power(base, term.exponent().abs(), term.modulus()));
    }
    return powers;
  }

  private static Pass windows(Arithmetic arithmetic, int length) {
    Cheapest<FixedWindows> cheapest = new Cheapest<>();
    for (int bits = 1; bits <= MAX_WINDOW_BITS; bits++) {
      FixedWindows windows = new FixedWindows(bits);
      cheapest.offer(windows, arithmetic.seconds(windows.cost(length)));
    }
    FixedWindows windows = cheapest.get().orElseThrow();
    return new Pass(
        arithmetic.width(),
        cheapest.seconds(),
        (seconds, terms) ->
            Plan.task(
                arithmetic,
                seconds,
                terms,
                lanes -> windows.powers(lanes, Term.bases(terms), Term.exponents(terms), length)));
  }
}

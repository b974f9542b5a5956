package org.twinexp.engine.planning;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.twinexp.algorithm.Batches;
import org.twinexp.algorithm.SimultaneousWindows;
import org.twinexp.algorithm.SlidingWindows;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.lanes.Arithmetic;
import org.twinexp.lanes.Cheapest;

/**
 * Plans many outputs under one modulus, without tables. Short ones go side by side, one in each
 * lane. A long one, or one that would leave lanes idle, is left to the {@link ProductPlanner}.
 */
final class ShortProductPlanner {
  private static final int MAX_WINDOW_BITS = 8;

  /** Beyond this many terms, a product's own methods win. */
  private static final int MAX_TERMS = 16;

  /** A task whose lanes are at least this full is not compared with separate products. */
  private static final double FULL = 0.75;

  private final Arithmetic arithmetic;
  private final BatchPlanner batches;
  private final ProductPlanner products;
  private final Tasks tasks;
  private final Map<List<Integer>, Cheapest<SimultaneousWindows>> windowsByShape = new HashMap<>();
  private final Map<List<Integer>, Double> secondsByProductSize = new HashMap<>();

  /** Makes a planner for one request. */
  ShortProductPlanner(
      Arithmetic arithmetic, BatchPlanner batches, ProductPlanner products, Tasks tasks) {
    this.arithmetic = arithmetic;
    this.batches = batches;
    this.products = products;
    this.tasks = tasks;
  }

  Plan plan(List<Term> terms) {
    List<Plan> parts = new ArrayList<>();
    List<List<Term>> waiting = new ArrayList<>();
    List<Term> single = new ArrayList<>();
    for (List<Term> output : Term.groups(Term.longestFirst(terms), Term::output)) {
      if (output.size() > MAX_TERMS) {
        parts.add(products.plan(output));
      } else if (output.size() == 1 && !arithmetic.secrecy().hidesExponents()) {
        single.add(output.get(0));
      } else {
        waiting.add(output);
      }
    }
    // Whole passes under one exponent can slide their windows. The rest find other company.
    for (List<Term> sameExponent : Term.groups(single, Term::index)) {
      int whole = sameExponent.size() - sameExponent.size() % arithmetic.width();
      if (whole > 0) {
        parts.add(underOneExponent(sameExponent.subList(0, whole)));
      }
      sameExponent.subList(whole, sameExponent.size()).forEach(term -> waiting.add(List.of(term)));
    }
    waiting.sort(
        Comparator.<List<Term>>comparingInt(output -> -output.get(0).length())
            .thenComparingInt(output -> -output.size()));
    for (int first = 0; first < waiting.size(); ) {
      List<List<Term>> task = nextTask(waiting, first);
      parts.add(sideBySideOrApart(task));
      first += task.size();
    }
    return Plan.all(parts);
  }

  /**
   * Estimates a term with all lanes full.
   *
   * @param termsOfOutput the number of terms in its output
   * @param squared whether another of them pays for the squarings
   */
  double secondsPerTerm(int length, int termsOfOutput, boolean squared) {
    if (termsOfOutput > MAX_TERMS) {
      int count = Integer.highestOneBit(termsOfOutput);
      return secondsByProductSize.computeIfAbsent(
          List.of(length, count),
          size -> products.blocks(arithmetic.modulus(), length, count).seconds() / count);
    }
    double squarings = squared ? (length - MAX_WINDOW_BITS) * arithmetic.prices().square() : 0;
    return (windows(List.of(length)).seconds() - squarings) / arithmetic.width();
  }

  private Plan underOneExponent(List<Term> terms) {
    Term any = terms.get(0);
    Cheapest<SlidingWindows> cheapest = new Cheapest<>();
    for (int bits = 1; bits <= MAX_WINDOW_BITS; bits++) {
      SlidingWindows windows = new SlidingWindows(bits);
      cheapest.offer(windows, arithmetic.seconds(windows.cost(any.length())));
    }
    SlidingWindows windows = cheapest.get().orElseThrow();
    int most = tasks.most(terms.size(), arithmetic.width(), cheapest.seconds());
    List<Plan> parts = new ArrayList<>();
    for (int first = 0; first < terms.size(); first += most) {
      List<Term> task = Batches.slice(terms, first, most);
      double seconds = Batches.ceilDiv(task.size(), arithmetic.width()) * cheapest.seconds();
      parts.add(
          Plan.task(
              arithmetic,
              seconds,
              task,
              lanes -> windows.powers(lanes, Term.bases(task), any.exponent())));
    }
    return Plan.all(parts).orIfCheaper(batches.plan(terms));
  }

  /** Takes one pass, and more of them while the outputs keep the same shape. */
  private List<List<Term>> nextTask(List<List<Term>> waiting, int first) {
    int width = arithmetic.width();
    List<Integer> shape = shape(Batches.slice(waiting, first, width));
    int most = tasks.most(waiting.size(), width, windows(shape).seconds());
    int size = width;
    while (size < most && shape(Batches.slice(waiting, first + size, width)).equals(shape)) {
      size += width;
    }
    return Batches.slice(waiting, first, size);
  }

  private Plan sideBySideOrApart(List<List<Term>> outputs) {
    List<Integer> shape = shape(outputs);
    List<Term> owners = outputs.stream().map(output -> output.get(0)).toList();
    SimultaneousWindows windows = windows(shape).get().orElseThrow();
    int passes = Batches.ceilDiv(outputs.size(), arithmetic.width());
    Function<List<Term>, SimultaneousWindows.Product> product =
        terms -> new SimultaneousWindows.Product(Term.bases(terms), Term.exponents(terms));
    Plan sideBySide =
        Plan.task(
            arithmetic,
            passes * windows(shape).seconds(),
            owners,
            lanes -> windows.products(lanes, outputs.stream().map(product).toList(), shape));
    if (shape.size() == 1) {
      return batches.plan(owners).orIfCheaper(sideBySide);
    }
    double room = (double) passes * arithmetic.width() * shape.stream().mapToInt(i -> i).sum();
    return outputs.stream().flatMap(List::stream).mapToDouble(Term::length).sum() >= FULL * room
        ? sideBySide
        : sideBySide.orIfCheaper(Plan.all(outputs.stream().map(products::plan).toList()));
  }

  /** Returns the length of the outputs' longest first term, their longest second, and so on. */
  private static List<Integer> shape(List<List<Term>> outputs) {
    List<Integer> lengths = new ArrayList<>();
    for (List<Term> terms : outputs) {
      for (int i = 0; i < terms.size(); i++) {
        if (i == lengths.size()) {
          lengths.add(0);
        }
        lengths.set(i, Math.max(lengths.get(i), terms.get(i).length()));
      }
    }
    return lengths;
  }

  private Cheapest<SimultaneousWindows> windows(List<Integer> shape) {
    return windowsByShape.computeIfAbsent(shape, this::searchWindows);
  }

  private Cheapest<SimultaneousWindows> searchWindows(List<Integer> shape) {
    long bytesPerDigit =
        (long) shape.size() * arithmetic.width() * arithmetic.prices().entryBytes();
    Cheapest<SimultaneousWindows> cheapest = new Cheapest<>();
    for (int bits = 1; bits <= MAX_WINDOW_BITS; bits++) {
      if (bits == 1 || bytesPerDigit << bits <= Turn.WORKING_BYTES) {
        SimultaneousWindows windows = new SimultaneousWindows(bits);
        cheapest.offer(windows, arithmetic.seconds(windows.cost(shape, arithmetic.secrecy())));
      }
    }
    return cheapest;
  }
}

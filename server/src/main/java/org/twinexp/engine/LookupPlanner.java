package org.twinexp.engine;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.twinexp.algorithm.PlainProduct;
import org.twinexp.engine.Evaluation.Use;
import org.twinexp.engine.Factors.Factor;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Table;
import org.twinexp.lanes.Timing;

/**
 * Plans a request of many products as a whole. A base's terms are looked up in a table where that
 * is cheaper. The other terms of an output share their squarings, and different outputs fill the
 * lanes. At the end each output's factors are multiplied together.
 */
final class EvaluationPlanner {
  /** A request builds tables for at most this many of its bases, which bounds its memory. */
  private static final int MAX_BUILT_TABLES = 16;

  /** Fewer terms never pay for a table, whose squarings fill only one lane. */
  private static final int MIN_TERMS_TO_BUILD = 3;

  /** A masked base stays below this, though it comes again in its call's challenges and retries. */
  private static final int REQUESTS_TO_EARN_A_TABLE = 16;

  private final Backends backends;
  private final ShortProductPlanner products;
  private final ChainPlanner chains;
  private final TableCache cache;
  private final int threads;

  /** A use, with the seconds that its terms take without a table. */
  private record Offer(Use use, boolean mayBuild, double directSeconds) {
    int count() {
      return use.terms().size();
    }
  }

  private record Held(Use use, SharedTable table) {}

  EvaluationPlanner(
      Backends backends,
      ShortProductPlanner products,
      ChainPlanner chains,
      TableCache cache,
      int threads) {
    this.backends = backends;
    this.products = products;
    this.chains = chains;
    this.cache = cache;
    this.threads = threads;
  }

  /** Estimates {@link #start}, with the tables that are kept now. */
  double seconds(Evaluation evaluation) {
    double seconds = 0;
    List<Use> direct = new ArrayList<>();
    for (Offer offer : offers(evaluation)) {
      TableKey key = offer.use().key();
      double byTable =
          offer.mayBuild()
              ? cache.seconds(key, offer.count())
              : cache.keptSecondsPerPower(key) * offer.count();
      if (byTable < offer.directSeconds()) {
        seconds += byTable;
      } else {
        direct.add(offer.use());
      }
    }
    BigInteger modulus = evaluation.modulus();
    double multiplying =
        backends
            .fastest(modulus)
            .prices(modulus, Timing.CONSTANT)
            .seconds(PlainProduct.cost(evaluation.terms()));
    return seconds + withoutTables(evaluation, direct).seconds() + multiplying;
  }

  /** Computes the outputs. No exponent of a use is negative. */
  CompletableFuture<List<BigInteger>> start(Turn turn, Evaluation evaluation) {
    List<Held> held = new ArrayList<>();
    // Tables are taken in a task, so that a job holds none while it waits in the queue.
    return turn.run(() -> takeTables(turn, evaluation, held))
        .thenCompose(factors -> factors.start().apply(turn))
        .whenComplete((factors, failure) -> held.forEach(each -> each.table().release()))
        .thenCompose(factors -> turn.run(() -> multiply(turn, evaluation, factors)));
  }

  private Factors takeTables(Turn turn, Evaluation evaluation, List<Held> held) {
    List<Use> direct = new ArrayList<>();
    for (Offer offer : offers(evaluation)) {
      turn.checkpoint();
      TableKey key = offer.use().key();
      cache.note(key, offer.count(), REQUESTS_TO_EARN_A_TABLE);
      Optional<SharedTable> table =
          offer.mayBuild()
              ? cache.acquire(turn, key, offer.count(), offer.directSeconds())
              : cache.acquireKept(key, offer.directSeconds() / offer.count());
      table.ifPresentOrElse(t -> held.add(new Held(offer.use(), t)), () -> direct.add(offer.use()));
    }

    Map<TableDesign, List<Held>> byDesign = new LinkedHashMap<>();
    held.forEach(h -> byDesign.computeIfAbsent(h.table().design(), d -> new ArrayList<>()).add(h));
    // The longest tasks are queued first, so that the threads end together.
    List<Factors> parts = new ArrayList<>(List.of(withoutTables(evaluation, direct)));
    byDesign.forEach((design, group) -> parts.add(lookups(design, group)));
    return Factors.all(parts);
  }

  private Factors withoutTables(Evaluation evaluation, List<Use> direct) {
    return Factors.all(
        List.of(
            products.plan(Evaluation.byOutput(direct)),
            chains.plan(evaluation.modulus(), evaluation.chains())));
  }

  /** Prices each use without a table. A term is cheap where another pays for the squarings. */
  private List<Offer> offers(Evaluation evaluation) {
    List<Use> uses = evaluation.uses();
    int buildable = (int) uses.stream().limit(MAX_BUILT_TABLES).filter(this::isFrequent).count();
    int[] squaredLength = new int[evaluation.outputs()];
    for (Use use : uses.subList(buildable, uses.size())) {
      if (!cache.isRecurring(use.key())) {
        use.terms()
            .forEach(
                t ->
                    squaredLength[t.position()] =
                        Math.max(squaredLength[t.position()], t.length()));
      }
    }
    List<Offer> offers = new ArrayList<>();
    for (Use use : uses) {
      int length = use.terms().get(0).length();
      long shared =
          use.terms().stream().filter(t -> t.length() <= squaredLength[t.position()]).count();
      double seconds =
          shared * products.secondsPerTerm(evaluation.modulus(), length, true)
              + (use.terms().size() - shared)
                  * products.secondsPerTerm(evaluation.modulus(), length, false);
      offers.add(new Offer(use, offers.size() < buildable, seconds));
    }
    return offers;
  }

  private boolean isFrequent(Use use) {
    return use.terms().size() >= MIN_TERMS_TO_BUILD;
  }

  /** Tables of one design share their passes. */
  private Factors lookups(TableDesign design, List<Held> group) {
    List<Held> sorted = new ArrayList<>(group);
    sorted.sort(Comparator.comparing(each -> each.use().terms().get(0), Term.LONGEST_FIRST));
    List<Term> terms = sorted.stream().flatMap(each -> each.use().terms().stream()).toList();
    return new Factors(
        0,
        turn ->
            Turn.all(sorted.stream().map(each -> turn.await(each.table().built())).toList())
                .thenCompose(
                    built -> {
                      List<Table> tables = new ArrayList<>();
                      for (int i = 0; i < built.size(); i++) {
                        tables.addAll(
                            Collections.nCopies(sorted.get(i).use().terms().size(), built.get(i)));
                      }
                      return Factors.ofEach(design.lookups(tables, terms, threads), terms)
                          .start()
                          .apply(turn);
                    }));
  }

  private List<BigInteger> multiply(Turn turn, Evaluation evaluation, List<Factor> factors) {
    List<List<BigInteger>> byOutput =
        IntStream.range(0, evaluation.outputs())
            .<List<BigInteger>>mapToObj(i -> new ArrayList<>())
            .toList();
    factors.forEach(factor -> byOutput.get(factor.output()).add(factor.value()));
    BigInteger modulus = evaluation.modulus();
    try (Lanes lanes = backends.fastest(modulus).open(modulus, Timing.CONSTANT, turn::checkpoint)) {
      return PlainProduct.ofEach(lanes, byOutput);
    }
  }
}

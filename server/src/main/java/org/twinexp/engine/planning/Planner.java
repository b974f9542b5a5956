package org.twinexp.engine.planning;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.twinexp.algorithm.PlainProduct;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.engine.tables.OwnTables;
import org.twinexp.engine.tables.TableCache;
import org.twinexp.engine.tables.TableSource;
import org.twinexp.lanes.Arithmetic;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.Prices;
import org.twinexp.lanes.Secrecy;

/**
 * Turns the terms of a request into a plan that gives exactly one factor for each output. A planner
 * serves the requests of one {@link Secrecy}.
 *
 * <p>Every plan inverts the bases of negative exponents, computes factors, and multiplies those of
 * each output together. The routes differ only in the methods that may compute the factors.
 */
public final class Planner {
  /** A visible fixed base that comes again is likely to keep coming. */
  private static final int FIXED_BASE_REQUESTS_TO_EARN = 2;

  /** A masked base stays below this, though it comes again in its call's challenges and retries. */
  private static final int EVALUATION_REQUESTS_TO_EARN = 16;

  private final Backends backends;
  private final TableCache cache;
  private final OwnTables ownTables;
  private final Secrecy secrecy;
  private final Tasks tasks;
  private final Inversions inversions;
  private final BatchPlanner batches;
  private final ProductPlanner products;
  private final ChainPlanner chains;

  public Planner(
      Backends backends, TableCache cache, OwnTables ownTables, Secrecy secrecy, int threads) {
    this.backends = backends;
    this.cache = cache;
    this.ownTables = ownTables;
    this.secrecy = secrecy;
    tasks = new Tasks(threads);
    inversions = new Inversions(backends, secrecy);
    batches = new BatchPlanner(backends, tasks);
    products = new ProductPlanner(backends, batches, secrecy, threads);
    chains = new ChainPlanner(backends, inversions, secrecy);
  }

  /** Plans outputs of one term each, under any moduli, in constant time. */
  public Plan batch(List<Term> terms) {
    Collection<List<Term>> byModulus = Term.groups(Term.longestFirst(terms), Term::modulus);
    return inversions.before(Plan.all(byModulus.stream().map(batches::plan).toList()), terms);
  }

  /** Plans one output. Its terms are too cheap to be worth a look into the cache. */
  public Plan product(BigInteger modulus, List<Term> terms) {
    return evaluation(modulus, terms, 1, products.plan(terms));
  }

  /** Plans outputs of one term each, all of the same base. */
  public Plan fixedBase(BigInteger modulus, List<Term> terms) {
    Plan factors = lookups(modulus, FIXED_BASE_REQUESTS_TO_EARN).plan(terms, terms.size());
    return evaluation(modulus, terms, terms.size(), factors);
  }

  /** Plans outputs of any terms. */
  public Plan evaluation(BigInteger modulus, List<Term> terms, int outputs) {
    List<Term> chained = new ArrayList<>();
    List<Term> others = new ArrayList<>();
    terms.forEach(term -> (chains.takes(term) ? chained : others).add(term));
    Plan lookups = lookups(modulus, EVALUATION_REQUESTS_TO_EARN).plan(others, outputs);
    Plan factors = Plan.all(List.of(lookups, chains.plan(modulus, chained)));
    return evaluation(modulus, terms, outputs, factors);
  }

  /** Estimates one power of a large batch. */
  public double secondsPerPower(BigInteger modulus, int length) {
    return batches.secondsPerPower(modulus, length);
  }

  private Plan evaluation(BigInteger modulus, List<Term> terms, int outputs, Plan factors) {
    BitSet withTerms = new BitSet();
    terms.forEach(term -> withTerms.set(term.output()));
    // Only outputs of two factors or more need any work, which is at worst that of a single lane.
    int toMultiply = Math.min(factors.factors(), 2 * (factors.factors() - withTerms.cardinality()));
    Prices prices = backends.general().prices(modulus, Secrecy.BOTH);
    double seconds =
        toMultiply == 0 ? 0 : prices.open() + prices.seconds(PlainProduct.cost(toMultiply));
    Function<Turn, CompletableFuture<List<Plan.Factor>>> start =
        turn ->
            factors
                .start()
                .apply(turn)
                .thenCompose(all -> turn.run(() -> multiply(turn, modulus, outputs, all)));
    return inversions.before(new Plan(factors.seconds() + seconds, outputs, start), terms);
  }

  /** Secret bases never reach the cache: another request could ask it whether it has met them. */
  private LookupPlanner lookups(BigInteger modulus, int requestsToEarn) {
    TableSource source = secrecy.hidesBases() ? ownTables : cache.source(requestsToEarn);
    Arithmetic arithmetic = backends.fastest(modulus, secrecy);
    return new LookupPlanner(
        source, new ShortProductPlanner(arithmetic, batches, products, tasks), tasks, secrecy);
  }

  private List<Plan.Factor> multiply(
      Turn turn, BigInteger modulus, int outputs, List<Plan.Factor> factors) {
    List<List<BigInteger>> values =
        Stream.<List<BigInteger>>generate(() -> new ArrayList<>(1)).limit(outputs).toList();
    factors.forEach(factor -> values.get(factor.output()).add(factor.value()));
    BigInteger one = BigInteger.ONE.mod(modulus);
    List<Plan.Factor> results = new ArrayList<>();
    List<Integer> several = new ArrayList<>();
    for (int output = 0; output < outputs; output++) {
      List<BigInteger> own = values.get(output);
      if (own.size() > 1) {
        several.add(output);
      } else {
        results.add(new Plan.Factor(output, own.isEmpty() ? one : own.get(0)));
      }
    }
    if (!several.isEmpty()) {
      several.sort(Comparator.comparingInt(output -> values.get(output).size()));
      List<List<BigInteger>> lists = several.stream().map(values::get).toList();
      Arithmetic arithmetic =
          lists.size() > 2
              ? backends.fastest(modulus, Secrecy.BOTH)
              : new Arithmetic(backends.general(), modulus, Secrecy.BOTH);
      Iterator<BigInteger> multiplied =
          arithmetic.compute(turn::checkpoint, l -> PlainProduct.ofEach(l, lists)).iterator();
      several.forEach(output -> results.add(new Plan.Factor(output, multiplied.next())));
    }
    return results;
  }
}

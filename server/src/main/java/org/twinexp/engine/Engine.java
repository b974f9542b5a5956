package org.twinexp.engine;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.twinexp.engine.planning.Base;
import org.twinexp.engine.planning.Plan;
import org.twinexp.engine.planning.Planner;
import org.twinexp.engine.planning.Term;
import org.twinexp.engine.scheduling.Scheduler;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.engine.tables.KnownBase;
import org.twinexp.engine.tables.OwnTables;
import org.twinexp.engine.tables.TableCache;
import org.twinexp.engine.tables.TableDesigner;
import org.twinexp.lanes.Backend;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.GeneralBackend;
import org.twinexp.lanes.Secrecy;

/**
 * Computes what {@link BigInteger#modPow} would, for any modulus of at least 1. Thread-safe.
 *
 * <p>Each route writes its request as terms. The {@link Planner} makes a plan of them, and the
 * {@link Scheduler} runs its tasks.
 *
 * <p>The caller bounds the size of the operands: GMP ends the process if it cannot allocate.
 */
public final class Engine implements Calculator, AutoCloseable {
  private static final int REFERENCE_BITS = 3072;

  private final String backend;
  private final Scheduler scheduler;
  private final TableCache cache;
  private final GeneralBackend general;
  private final Map<Secrecy, Planner> planners = new EnumMap<>(Secrecy.class);

  /**
   * Starts the engine's threads.
   *
   * @param preferred the fastest back end, which may be the general one
   * @param general takes what the preferred one does not serve, or serves more slowly
   */
  public Engine(Backend preferred, GeneralBackend general, EngineSettings settings) {
    Backends backends = new Backends(preferred, general);
    var designer = new TableDesigner(backends, settings.fixedBaseMethod());
    var ownTables = new OwnTables(designer, settings.threads());
    this.general = general;
    backend = preferred.name();
    scheduler = new Scheduler(settings.threads());
    cache = new TableCache(backends, designer, ownTables, scheduler, settings.cacheBytes());
    for (Secrecy secrecy : Secrecy.values()) {
      planners.put(secrecy, new Planner(backends, cache, ownTables, secrecy, settings.threads()));
    }
  }

  /**
   * Builds tables for these bases, and returns when they are ready. Call it at most once.
   *
   * @return the size of the cache from which on every kind of ballot gains from those tables
   */
  public long prepare(List<KnownBase> bases) {
    return cache.prepare(bases);
  }

  @Override
  public String backend() {
    return backend;
  }

  @Override
  public double secondsPerPower() {
    BigInteger modulus = BigInteger.ONE.shiftLeft(REFERENCE_BITS).subtract(BigInteger.ONE);
    return planner(Secrecy.BOTH).secondsPerPower(modulus, REFERENCE_BITS);
  }

  @Override
  public Statistics statistics() {
    return new Statistics(
        scheduler.threads(), scheduler.jobs(), scheduler.runningTasks(), cache.statistics());
  }

  @Override
  public Job powers(List<Power> powers) {
    List<Term> terms = new ArrayList<>();
    for (Power power : powers) {
      int i = terms.size();
      terms.add(new Term(i, new Base(general, power.modulus(), power.base()), power.exponent(), i));
    }
    return job(planner(Secrecy.BOTH).batch(terms));
  }

  @Override
  public Job batch(
      BigInteger modulus, List<BigInteger> bases, List<BigInteger> exponents, Secrecy secrecy) {
    return job(planner(secrecy).batch(pairs(modulus, bases, exponents, i -> i)));
  }

  @Override
  public Job product(
      BigInteger modulus, List<BigInteger> bases, List<BigInteger> exponents, Secrecy secrecy) {
    List<Term> terms = pairs(modulus, bases, exponents, i -> 0);
    return job(planner(secrecy).product(modulus, terms));
  }

  @Override
  public Job fixedBase(
      BigInteger modulus, BigInteger base, List<BigInteger> exponents, Secrecy secrecy) {
    Base shared = new Base(general, modulus, secrecy.hidesBases() ? base : base.mod(modulus));
    IntFunction<Term> term = i -> new Term(i, shared, exponents.get(i), i);
    List<Term> terms = IntStream.range(0, exponents.size()).mapToObj(term).toList();
    return job(planner(secrecy).fixedBase(modulus, terms));
  }

  @Override
  public Job evaluate(
      BigInteger modulus,
      List<BigInteger> bases,
      List<BigInteger> exponents,
      List<List<IndexedTerm>> outputs,
      Secrecy secrecy) {
    // Equal bases are merged, unless comparing them would branch on a secret.
    Map<BigInteger, Base> equal = new HashMap<>();
    Function<BigInteger, Base> separate = base -> new Base(general, modulus, base);
    Function<BigInteger, Base> merged = base -> equal.computeIfAbsent(base, separate);
    List<Base> shared = bases.stream().map(secrecy.hidesBases() ? separate : merged).toList();
    List<Term> terms = new ArrayList<>();
    for (int output = 0; output < outputs.size(); output++) {
      for (IndexedTerm term : outputs.get(output)) {
        int index = term.exponent();
        terms.add(new Term(output, shared.get(term.base()), exponents.get(index), index));
      }
    }
    return job(planner(secrecy).evaluation(modulus, terms, outputs.size()));
  }

  /** Cancels all jobs and frees all tables. */
  @Override
  public void close() {
    scheduler.close();
    cache.close();
  }

  private Planner planner(Secrecy secrecy) {
    return Objects.requireNonNull(planners.get(secrecy));
  }

  private List<Term> pairs(
      BigInteger modulus,
      List<BigInteger> bases,
      List<BigInteger> exponents,
      IntUnaryOperator output) {
    if (bases.size() != exponents.size()) {
      throw new IllegalArgumentException("there must be as many bases as exponents");
    }
    IntFunction<Term> term =
        i ->
            new Term(
                output.applyAsInt(i),
                new Base(general, modulus, bases.get(i)),
                exponents.get(i),
                i);
    return IntStream.range(0, bases.size()).mapToObj(term).toList();
  }

  private Job job(Plan plan) {
    LongAdder nanos = new LongAdder();
    Function<Turn, CompletableFuture<List<BigInteger>>> work =
        turn -> plan.start().apply(turn).thenApply(Engine::inOrder);
    return new Job(
        plan.seconds(),
        () -> nanos.sum() * 1e-9,
        () -> scheduler.submit(plan.seconds(), nanos, work));
  }

  private static List<BigInteger> inOrder(List<Plan.Factor> outputs) {
    BigInteger[] ordered = new BigInteger[outputs.size()];
    outputs.forEach(each -> ordered[each.output()] = each.value());
    return Arrays.asList(ordered);
  }
}

package org.twinexp.engine.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.twinexp.backend.RealBackend;
import org.twinexp.engine.Election;
import org.twinexp.engine.Engine;
import org.twinexp.engine.EngineSettings;
import org.twinexp.engine.Engines;
import org.twinexp.engine.Formulas;
import org.twinexp.engine.Statistics;
import org.twinexp.engine.scheduling.Scheduler;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.CountingBackend;
import org.twinexp.lanes.ModelBackend;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Secrecy;

/** Runs on the model back end, which fails on a freed table and knows which tables are alive. */
class TableCacheTest {
  private static final int LENGTH = 256;
  private static final long BUDGET = 32 << 20;

  private final Numbers numbers = new Numbers(7);
  private final BigInteger modulus = numbers.prime(61);
  private final BigInteger g = BigInteger.TEN;
  private final ModelBackend model = new ModelBackend(8);
  private final CountingBackend backend = CountingBackend.of(model);
  private final EngineSettings settings = new EngineSettings(2, FixedBaseChoice.AUTO, BUDGET);
  private final Engine engine = Engines.on(backend, settings);

  @AfterEach
  void everyTableIsFreedInTheEnd() {
    engine.close();
    assertThat(model.liveBytes()).isZero();
    assertThat(model.peakBytes()).isLessThanOrEqualTo(BUDGET + 2 * Turn.WORKING_BYTES);
  }

  @Test
  void aBaseThatKeepsComingEarnsLargerTables() {
    double first = request(g, 8);
    assertThat(engine.statistics().cache().tables()).isZero();
    request(g, 8);
    long firstBytes = engine.statistics().cache().bytes();
    double early = request(g, 8);
    for (int i = 0; i < 200; i++) {
      request(g, 8);
    }
    assertThat(early).isLessThan(first / 3);
    assertThat(request(g, 8)).isLessThan(0.9 * early);
    assertThat(engine.statistics().cache().tables()).isOne();
    assertThat(engine.statistics().cache().bytes()).isGreaterThan(2 * firstBytes);
    assertThat(engine.statistics().cache().builds()).isLessThan(10);
  }

  @Test
  void basesSeenOnceEvictNothingAndLeaveNothing() {
    request(g, 100);
    request(g, 100);
    Statistics before = engine.statistics();
    long liveBefore = model.liveBytes();
    for (int i = 0; i < 150; i++) {
      request(numbers.odd(60), 40);
    }
    assertThat(engine.statistics().cache().builds()).isEqualTo(before.cache().builds() + 150);
    assertThat(model.liveBytes()).isEqualTo(liveBefore);
    request(g, 8);
    assertThat(engine.statistics().cache().hits()).isEqualTo(before.cache().hits() + 1);
  }

  @Test
  void tablesAreReplacedUnderRequestsThatStillUseThem() {
    List<BigInteger> bases = Numbers.list(40, () -> numbers.odd(60));
    List<Runnable> checks = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      BigInteger base = numbers.oneOf(bases);
      List<BigInteger> exponents = exponents(100);
      CompletableFuture<List<BigInteger>> results =
          engine.fixedBase(modulus, base, exponents, Secrecy.NONE).start();
      if (i % 7 == 0) {
        checks.add(() -> results.cancel(false));
      } else {
        checks.add(
            () -> assertThat(results.join()).isEqualTo(Numbers.powers(modulus, base, exponents)));
      }
    }
    checks.forEach(Runnable::run);
    Engines.settle(engine);
    assertThat(engine.statistics().cache().builds()).isGreaterThan(bases.size());
    assertThat(model.liveBytes()).isLessThanOrEqualTo(BUDGET);
  }

  @Test
  void aHeldTableOutlivesItsEviction() {
    Backends backends = new Backends(backend, RealBackend.gmp());
    TableDesigner designer = new TableDesigner(backends, FixedBaseChoice.AUTO);
    try (Scheduler scheduler = new Scheduler(1)) {
      TableCache cache =
          new TableCache(backends, designer, new OwnTables(designer, 1), scheduler, BUDGET);
      cache.prepare(List.of(new KnownBase(modulus, g, LENGTH)));
      TableSource.Loan loan = cache.source(2).lend();
      Need need =
          new Need(TableKey.covering(modulus, g, false, LENGTH, Secrecy.NONE), 8, LENGTH, 1, false);
      SharedTable table = loan.take(need).orElseThrow();

      cache.close();

      assertThat(model.liveBytes()).isEqualTo(512L * table.design().method().entries());
      loan.end();
    }
  }

  /** The check after each test finds the leak. */
  @Test
  void anUpgradeThatGetsNoMemoryHarmsNoRequest() {
    request(g, 8);
    request(g, 8);
    long built = engine.statistics().cache().builds();
    model.refuseTables();
    for (int i = 0; i < 40; i++) {
      request(g, 8);
    }
    assertThat(model.refusedTables()).isPositive();
    assertThat(engine.statistics().cache().builds()).isEqualTo(built);
  }

  @Test
  void aBaseSeenOnceIsNotRemembered() {
    WeakReference<BigInteger> reference = requestOnce(numbers.odd(60));
    // Each thread lets go of its last task when it takes another.
    Engines.waitUntil(
        () -> {
          request(g, 100);
          System.gc();
          return reference.get() == null;
        });
    assertThat(reference.get()).isNull();
  }

  @Test
  void knownBasesAreReadyForBothSignsAndShorterExponents() {
    engine.prepare(List.of(new KnownBase(modulus, g, LENGTH)));
    assertThat(engine.statistics().cache().tables()).isEqualTo(4);
    backend.takeCount();
    double full = check(g, exponents(8));
    assertThat(full).isLessThan(LENGTH / 5.0);
    assertThat(check(g, exponents(8).stream().map(BigInteger::negate).toList())).isEqualTo(full);
    assertThat(check(g, Numbers.list(8, () -> numbers.exactly(64)))).isLessThan(full / 2);
    assertThat(engine.statistics().cache().misses()).isZero();
    assertThat(engine.statistics().cache().builds()).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource({"true, true", "false, false"})
  void anElectionSettles(boolean drafted, boolean named) {
    Election election = new Election(numbers, numbers.prime(128), 24);
    EngineSettings tight = new EngineSettings(2, FixedBaseChoice.AUTO, 8 << 20);
    try (Engine server = Engines.on(backend, tight)) {
      server.prepare(named ? election.named() : List.of());
      double early = ballots(server, election, drafted, 150);
      CacheStatistics settled = server.statistics().cache();

      assertThat(ballots(server, election, drafted, 150)).isLessThanOrEqualTo(early);
      CacheStatistics last = server.statistics().cache();
      assertThat(last.builds() - settled.builds()).isLessThanOrEqualTo(2);
      assertThat(last.misses()).isEqualTo(settled.misses());
      assertThat(last.bytes()).isBetween(1L << 20, 8L << 20);
    }
  }

  @Test
  void withTwoElectionsNamedTheFirstBallotUsesItsTablesAndTheOthersShowAsUnused() {
    Election election = new Election(numbers, numbers.prime(128), 40);
    List<KnownBase> named = new ArrayList<>(election.named());
    named.addAll(election.withOtherKeys().named().subList(3, 44));
    assertThat(engine.prepare(named))
        .as("the cache that they need")
        .isBetween(BUDGET * 9 / 10, BUDGET);

    ballots(engine, election, true, 1);

    CacheStatistics cache = engine.statistics().cache();
    List<Long> powers = cache.namedPowers().stream().map(LongSupplier::getAsLong).toList();
    assertThat(cache.hits()).isEqualTo(44);
    assertThat(cache.misses()).isZero();
    assertThat(powers.subList(0, 44)).allMatch(count -> count > 0);
    assertThat(powers.subList(44, 85)).containsOnly(0L);
  }

  @Test
  void aBusyBaseTakesMemoryFromIdleOnesButNotFromNamedOnes() {
    engine.prepare(List.of(new KnownBase(modulus, BigInteger.TWO, LENGTH)));
    backend.takeCount();
    double named = request(BigInteger.TWO, 1);
    for (BigInteger base : Numbers.list(30, () -> numbers.odd(60))) {
      request(base, 64);
      request(base, 64);
    }
    assertThat(engine.statistics().cache().bytes()).isGreaterThan(BUDGET * 9 / 10);

    for (int i = 0; i < 20; i++) {
      request(g, 400);
    }

    assertThat(request(g, 8)).isLessThan(1.1 * named);
    assertThat(request(BigInteger.TWO, 8)).isLessThan(1.05 * named);
    assertThat(model.liveBytes()).isLessThanOrEqualTo(BUDGET);
  }

  @Test
  void aBudgetTooSmallForTheKnownBasesIsNamed() {
    try (Engine tight = Engines.on(backend, new EngineSettings(1, FixedBaseChoice.AUTO, 0))) {
      assertThatThrownBy(() -> tight.prepare(List.of(new KnownBase(modulus, g, LENGTH))))
          .hasMessageContaining("twinexp.cache.size");
    }
  }

  /** Returns the multiplications of so many ballots, and checks the results of the last. */
  private double ballots(Engine server, Election election, boolean drafted, int count) {
    backend.takeCount();
    for (int left = count; left > 0; left--) {
      for (Formulas request : election.ballot(drafted)) {
        List<BigInteger> results = Engines.run(request.plan(server, Secrecy.EXPONENT));
        assertThat(left > 1 || results.equals(request.results())).isTrue();
        Engines.settle(server);
      }
    }
    return backend.takeCount().products();
  }

  private WeakReference<BigInteger> requestOnce(BigInteger base) {
    request(base, 100);
    return new WeakReference<>(base);
  }

  private double request(BigInteger base, int count) {
    return check(base, exponents(count));
  }

  /** Returns the multiplications that the request took, with any building that it caused. */
  private double check(BigInteger base, List<BigInteger> exponents) {
    assertThat(Engines.run(engine.fixedBase(modulus, base, exponents, Secrecy.NONE)))
        .isEqualTo(Numbers.powers(modulus, base, exponents));
    Engines.settle(engine);
    return backend.takeCount().products();
  }

  private List<BigInteger> exponents(int count) {
    return Numbers.list(count, () -> numbers.exactly(LENGTH));
  }
}

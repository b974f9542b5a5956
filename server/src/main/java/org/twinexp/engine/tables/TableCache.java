package org.twinexp.engine.tables;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.twinexp.engine.scheduling.Scheduler;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.Cheapest;
import org.twinexp.lanes.Secrecy;

/**
 * Gives requests the tables of their visible bases: a kept one, or one of {@link OwnTables}.
 *
 * <p>Leaks: by its speed and its counts, whether a base has been used lately.
 */
public final class TableCache implements AutoCloseable {
  /** The most bases that earn a claim by their demand, and so the most that a request looks up. */
  public static final int MAX_CLAIMS = 4096;

  /**
   * Below about this many entries for a named base, its lookups lose to terms with free squarings.
   */
  private static final int USEFUL_ENTRIES = 384;

  private final Backends backends;
  private final OwnTables ownTables;
  private final TableKeeper keeper;
  private final List<LongSupplier> namedPowers = new CopyOnWriteArrayList<>();
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();
  private final LongAdder ownBuilds = new LongAdder();

  public TableCache(
      Backends backends,
      TableDesigner designer,
      OwnTables ownTables,
      Scheduler scheduler,
      long budget) {
    this.backends = backends;
    this.ownTables = ownTables;
    keeper = new TableKeeper(designer, scheduler, budget);
  }

  /**
   * Pins tables for these bases, and returns the budget that would give each a useful size. Those
   * for secret exponents come first, since ballots need them and they can serve any exponent.
   */
  public long prepare(List<KnownBase> bases) {
    List<TableKey> required = keys(bases, Secrecy.EXPONENT);
    keeper.pin(required, keys(bases, Secrecy.NONE));
    for (KnownBase base : bases) {
      List<Claim> claims =
          keys(List.of(base), Secrecy.EXPONENT).stream().map(keeper::claim).toList();
      namedPowers.add(() -> claims.stream().mapToLong(claim -> claim.powersAsked().sum()).sum());
    }
    return bases.stream()
            .distinct()
            .mapToLong(
                base -> backends.fastest(base.modulus(), Secrecy.EXPONENT).prices().entryBytes())
            .sum()
        * 2
        * USEFUL_ENTRIES;
  }

  /** Returns the cache as a route sees it. From so many requests on, a base gets a claim. */
  public TableSource source(int requestsToEarn) {
    return new TableSource() {
      @Override
      public boolean knows(TableKey key) {
        return !serving(key).isEmpty();
      }

      @Override
      public Optional<SharedTable> offer(Need need) {
        return choose(need, serving(need.key())).get().flatMap(table -> table);
      }

      @Override
      public Loan lend() {
        return new CountedLoan(requestsToEarn);
      }
    };
  }

  public CacheStatistics statistics() {
    List<SharedTable> tables = keeper.claims().flatMap(claim -> claim.table().stream()).toList();
    return new CacheStatistics(
        tables.size(),
        tables.stream().mapToLong(table -> table.design().bytes()).sum(),
        hits.sum(),
        misses.sum(),
        ownBuilds.sum() + keeper.builds(),
        Collections.unmodifiableList(namedPowers));
  }

  @Override
  public void close() {
    keeper.claims().forEach(Claim::end);
  }

  private List<TableKey> keys(List<KnownBase> bases, Secrecy secrecy) {
    return bases.stream()
        .flatMap(base -> base.keys(backends.general(), secrecy).stream())
        .distinct()
        .toList();
  }

  private List<Claim> serving(TableKey key) {
    return key.andSubstitutes().map(keeper::claim).filter(Objects::nonNull).toList();
  }

  private Cheapest<Optional<SharedTable>> choose(Need need, List<Claim> claims) {
    int count = need.count();
    Cheapest<Optional<SharedTable>> cheapest = ownTables.choose(need);
    for (SharedTable kept : claims.stream().flatMap(claim -> claim.table().stream()).toList()) {
      cheapest.offer(
          Optional.of(kept), count * kept.design().secondsPerPower(need.length(), count));
    }
    return cheapest;
  }

  /** Counts the demand for each table that it is asked for. */
  private final class CountedLoan implements TableSource.Loan {
    private final int requestsToEarn;
    private final List<SharedTable> held = new ArrayList<>();
    private final OwnTables.OwnLoan own = ownTables.lend();

    CountedLoan(int requestsToEarn) {
      this.requestsToEarn = requestsToEarn;
    }

    @Override
    public Optional<SharedTable> take(Need need) {
      List<Claim> claims = serving(need.key());
      Cheapest<Optional<SharedTable>> choice = choose(need, claims);
      Optional<SharedTable> table =
          choice.get().flatMap(t -> t).filter(t -> !t.isBuilt() || t.tryHold());
      boolean kept = table.filter(SharedTable::isBuilt).isPresent();
      table.ifPresent(kept ? held::add : own::add);
      if (kept) {
        hits.increment();
      } else if (claims.stream().anyMatch(Claim::isShortOfMemory)) {
        misses.increment();
      }
      claims.forEach(claim -> claim.powersAsked().add(need.count()));
      keeper.count(need.key(), Demand.of(need, choice.seconds()), requestsToEarn);
      return table;
    }

    @Override
    public void end() {
      held.forEach(SharedTable::release);
      ownBuilds.add(own.built());
      own.end();
      keeper.requestEnded();
    }
  }
}

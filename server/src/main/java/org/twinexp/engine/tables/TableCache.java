package org.twinexp.engine.tables;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.twinexp.algorithm.Batches;
import org.twinexp.engine.scheduling.Scheduler;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.Cheapest;
import org.twinexp.lanes.Timing;

/**
 * Gives requests their fixed-base tables: a kept one, or one that the request builds for itself.
 *
 * <p>Leaks: by its speed, whether a base has been used lately.
 */
public final class TableCache implements AutoCloseable {
  /** The most bases that earn a claim by their demand, and so the most that a request looks up. */
  public static final int MAX_CLAIMS = 4096;

  /**
   * Below about this many entries for a named base, its lookups lose to terms with free squarings.
   */
  private static final int USEFUL_ENTRIES = 1152;

  /** What a request may take for a table when others have used up the working memory. */
  private static final long ALWAYS_ALLOWED_BYTES = 256 << 10;

  private final Backends backends;
  private final TableDesigner designer;
  private final TableKeeper keeper;
  private final long maxOwnBytes;
  private final List<LongSupplier> namedPowers = new CopyOnWriteArrayList<>();
  private final AtomicLong ownBytes = new AtomicLong();
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();
  private final LongAdder ownBuilds = new LongAdder();

  public TableCache(Backends backends, TableDesigner designer, Scheduler scheduler, long budget) {
    this.backends = backends;
    this.designer = designer;
    keeper = new TableKeeper(designer, scheduler, budget);
    maxOwnBytes = scheduler.threads() * Turn.WORKING_BYTES;
  }

  /** Pins tables for these bases, and returns the budget that would give each a useful size. */
  public long prepare(List<KnownBase> bases) {
    List<List<TableKey>> keys = bases.stream().map(base -> base.keys(backends.general())).toList();
    keeper.pin(keys.stream().flatMap(List::stream).distinct().toList());
    for (List<TableKey> signs : keys) {
      List<Claim> claims = signs.stream().map(keeper::claim).toList();
      namedPowers.add(() -> claims.stream().mapToLong(claim -> claim.powersAsked().sum()).sum());
    }
    return bases.stream()
            .distinct()
            .mapToLong(
                base -> backends.fastest(base.modulus(), Timing.VARIABLE).prices().entryBytes())
            .sum()
        * 2
        * USEFUL_ENTRIES;
  }

  /** Tells whether a base is named or keeps coming. */
  public boolean knows(TableKey key) {
    return !covering(key).isEmpty();
  }

  /** Returns the table that a request would get now, for an estimate. It is not held. */
  public Optional<SharedTable> offer(Need need) {
    return choose(need, covering(need.key())).get().flatMap(table -> table);
  }

  /** Opens a loan. From so many requests on, a base that it is asked for gets a claim. */
  public Loan lend(int requestsToEarn) {
    return new Loan(requestsToEarn);
  }

  /** The tables that one request holds. It serves one thread at a time. */
  public final class Loan {
    private final int requestsToEarn;
    private final List<SharedTable> held = new ArrayList<>();
    private final List<SharedTable> own = new ArrayList<>();

    private Loan(int requestsToEarn) {
      this.requestsToEarn = requestsToEarn;
    }

    /** Counts the demand, and returns a table if one is cheaper. It may have to be built. */
    public Optional<SharedTable> take(Need need) {
      List<Claim> claims = covering(need.key());
      Cheapest<Optional<SharedTable>> choice = choose(need, claims);
      Optional<SharedTable> table =
          choice.get().flatMap(t -> t).filter(t -> !t.isBuilt() || t.tryHold());
      boolean kept = table.filter(SharedTable::isBuilt).isPresent();
      table.ifPresent(kept ? held::add : own::add);
      ownBytes.addAndGet(kept ? 0 : table.map(t -> t.design().bytes()).orElse(0L));
      if (!claims.isEmpty()) {
        (kept ? hits : misses).increment();
        claims.forEach(claim -> claim.powersAsked().add(need.count()));
      }
      keeper.count(need.key(), Demand.of(need, choice.seconds()), requestsToEarn);
      return table;
    }

    /** Lets go of all tables. No task may still read or write one. */
    public void end() {
      held.forEach(SharedTable::release);
      for (SharedTable table : own) {
        ownBuilds.add(table.isBuilt() ? 1 : 0);
        ownBytes.addAndGet(-table.design().bytes());
        table.release();
      }
      keeper.requestEnded();
    }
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

  /** Finds the base's claims for exponents of the key's length or more. */
  private List<Claim> covering(TableKey key) {
    return key.andLonger().map(keeper::claim).filter(Objects::nonNull).toList();
  }

  private Cheapest<Optional<SharedTable>> choose(Need need, List<Claim> claims) {
    int count = need.count();
    Cheapest<Optional<SharedTable>> cheapest = new Cheapest<>();
    cheapest.offer(Optional.empty(), need.directSeconds());
    for (SharedTable kept : claims.stream().flatMap(claim -> claim.table().stream()).toList()) {
      cheapest.offer(
          Optional.of(kept), count * kept.design().secondsPerPower(need.length(), count));
    }
    if (need.mayBuild()) {
      long maxBytes = ownBytes.get() < maxOwnBytes ? Turn.WORKING_BYTES : ALWAYS_ALLOWED_BYTES;
      for (TableDesign own : designer.cheapest(need.key(), count, maxBytes).stream().toList()) {
        // The other prices take idle lanes for free, so this one must too.
        int width = own.arithmetic().width();
        double filled = (double) count / (Batches.ceilDiv(count, width) * width);
        double seconds = own.buildSeconds() + own.useSeconds(need.length(), count, 1);
        cheapest.offer(Optional.of(new SharedTable(need.key(), own)), filled * seconds);
      }
    }
    return cheapest;
  }
}

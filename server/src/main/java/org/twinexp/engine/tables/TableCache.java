package org.twinexp.engine.tables;

import static com.github.benmanes.caffeine.cache.Scheduler.systemScheduler;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.twinexp.algorithm.Batches;
import org.twinexp.engine.scheduling.Scheduler;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.Cheapest;

/**
 * Gives requests their fixed-base tables: a kept one, or one that the request builds for itself.
 *
 * <p>A base that is named, or has come often enough, has a {@link Claim}, for which the {@link
 * TableKeeper} may keep a table. Until then its demand is counted under a hash, so it leaves no
 * copy here.
 *
 * <p>Leaks: by its speed, whether a base has been used lately.
 */
public final class TableCache implements AutoCloseable {
  /** The most bases that have a claim by their demand. */
  public static final int MAX_CLAIMS = 4096;

  private static final int MAX_COUNTED_BASES = 65_536;

  /** A base that has not come for this long is forgotten, even on an idle server. */
  private static final Duration IDLE = Duration.ofHours(1);

  /** What a request may take for a table when others have used up the working memory. */
  private static final long ALWAYS_ALLOWED_BYTES = 256 << 10;

  private final Backends backends;
  private final TableDesigner designer;
  private final TableKeeper keeper;
  private final long maxOwnBytes;

  private final Cache<TableKey.Name, Demand> counted =
      Caffeine.newBuilder()
          .maximumSize(MAX_COUNTED_BASES)
          .expireAfterAccess(IDLE)
          .executor(Runnable::run)
          .build();
  private final Cache<TableKey, Claim> earned =
      Caffeine.newBuilder()
          .maximumSize(MAX_CLAIMS)
          .expireAfterAccess(IDLE)
          .scheduler(systemScheduler())
          .executor(Runnable::run)
          .removalListener(
              (@Nullable TableKey key, @Nullable Claim claim, RemovalCause cause) ->
                  Objects.requireNonNull(claim).end())
          .build();
  private final Map<TableKey, Claim> named = new ConcurrentHashMap<>();

  private final List<LongSupplier> namedPowers = new CopyOnWriteArrayList<>();

  private final AtomicLong ownBytes = new AtomicLong();
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();
  private final LongAdder builds = new LongAdder();

  public TableCache(Backends backends, TableDesigner designer, Scheduler scheduler, long budget) {
    this.backends = backends;
    this.designer = designer;
    keeper = new TableKeeper(designer, scheduler, budget, this::claims, this::newTable);
    maxOwnBytes = scheduler.threads() * Turn.WORKING_BYTES;
  }

  /** Pins tables for these bases, and returns the budget that would give each a useful size. */
  public long prepare(List<KnownBase> bases) {
    Function<TableKey, Claim> claim =
        key -> named.computeIfAbsent(key, same -> keeper.newClaim(key, Demand.none()));
    Set<Claim> all = new LinkedHashSet<>();
    for (KnownBase known : bases) {
      List<Claim> signs = known.keys(backends.general()).stream().map(claim).toList();
      namedPowers.add(() -> signs.stream().mapToLong(Claim::powersAsked).sum());
      all.addAll(signs);
    }
    return keeper.pin(List.copyOf(all));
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
    private long bytes;

    private Loan(int requestsToEarn) {
      this.requestsToEarn = requestsToEarn;
    }

    /** Counts the demand, and returns a table if one is cheaper. It may have to be built. */
    public Optional<SharedTable> take(Need need) {
      List<Claim> claims = covering(need.key());
      Cheapest<Optional<SharedTable>> choice = choose(need, claims);
      Optional<SharedTable> table =
          choice.get().flatMap(t -> t).filter(t -> !t.isBuilt() || t.tryHold());
      table.ifPresent(held::add);
      long own = table.filter(t -> !t.isBuilt()).map(t -> t.design().bytes()).orElse(0L);
      bytes += own;
      ownBytes.addAndGet(own);
      if (!claims.isEmpty()) {
        (table.isPresent() && own == 0 ? hits : misses).increment();
        claims.forEach(claim -> claim.countPowers(need.count()));
      }
      count(need.key(), Demand.of(need, choice.seconds()), requestsToEarn);
      return table;
    }

    /** Lets go of all tables. No task may still read or write one. */
    public void end() {
      held.forEach(SharedTable::release);
      ownBytes.addAndGet(-bytes);
      keeper.requestEnded();
    }
  }

  public CacheStatistics statistics() {
    List<SharedTable> tables = claims().flatMap(claim -> claim.table().stream()).toList();
    return new CacheStatistics(
        tables.size(),
        tables.stream().mapToLong(table -> table.design().bytes()).sum(),
        hits.sum(),
        misses.sum(),
        builds.sum(),
        Collections.unmodifiableList(namedPowers));
  }

  @Override
  public void close() {
    claims().forEach(Claim::end);
  }

  private Stream<Claim> claims() {
    return Stream.concat(named.values().stream(), earned.asMap().values().stream());
  }

  private @Nullable Claim claim(TableKey key) {
    Claim claim = named.get(key);
    return claim != null ? claim : earned.getIfPresent(key);
  }

  /** Finds the base's claims for exponents of the key's length or more. */
  private List<Claim> covering(TableKey key) {
    return key.andLonger().map(this::claim).filter(Objects::nonNull).toList();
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
        int width = own.prices().width();
        double filled = (double) count / (Batches.ceilDiv(count, width) * width);
        double seconds = own.buildSeconds() + own.useSeconds(need.length(), count, 1);
        cheapest.offer(Optional.of(newTable(need.key(), own)), filled * seconds);
      }
    }
    return cheapest;
  }

  private void count(TableKey key, Demand more, int requestsToEarn) {
    Claim claim = claim(key);
    if (claim == null) {
      Demand all = counted.asMap().merge(key.name(), more, Demand::plus);
      if (all.requests() >= requestsToEarn) {
        counted.invalidate(key.name());
        earned.asMap().putIfAbsent(key, keeper.newClaim(key, all));
        keeper.demandDoubled();
      }
    } else if (claim.add(more)) {
      keeper.demandDoubled();
    }
  }

  private SharedTable newTable(TableKey key, TableDesign design) {
    return new SharedTable(key, design, backends, builds::increment);
  }
}

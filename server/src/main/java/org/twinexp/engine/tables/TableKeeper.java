package org.twinexp.engine.tables;

import static com.github.benmanes.caffeine.cache.Scheduler.systemScheduler;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.twinexp.engine.scheduling.Scheduler;
import org.twinexp.engine.scheduling.Turn;

/**
 * Decides which tables are kept, and builds them. Thread-safe.
 *
 * <p>A base that is named, or has come often enough, has a {@link Claim}. Until then its demand is
 * counted under a hash, so it leaves no copy here. Whenever a claim's demand has doubled, the
 * {@link Allotment} divides the memory anew. Steady demand therefore causes no building.
 */
final class TableKeeper {
  private static final int MAX_COUNTED_BASES = 65_536;

  /** A base that has not come for this long is forgotten, even on an idle server. */
  private static final Duration IDLE = Duration.ofHours(1);

  /** A division of the memory takes time for each claim, which so many requests must outweigh. */
  private static final int CLAIMS_PER_REQUEST = 64;

  private final Scheduler scheduler;
  private final long budget;
  private final Function<TableKey, List<TableDesign>> ladders;
  private final AtomicBoolean demandHasChanged = new AtomicBoolean();
  private final AtomicBoolean dividing = new AtomicBoolean();
  private final AtomicLong requestsSinceDivision = new AtomicLong();
  private final LongAdder builds = new LongAdder();
  private final Map<TableKey, Claim> named = new ConcurrentHashMap<>();
  private final Cache<TableKey.Name, Demand> counted = cache(MAX_COUNTED_BASES).build();
  private final Cache<TableKey, Claim> earned =
      cache(TableCache.MAX_CLAIMS)
          .scheduler(systemScheduler())
          .removalListener(this::forget)
          .build();

  private record Change(Claim claim, TableDesign design, long growth) {}

  TableKeeper(TableDesigner designer, Scheduler scheduler, long budget) {
    this.scheduler = scheduler;
    this.budget = budget;
    // No table takes more than an eighth of the budget, or a gigabyte.
    ladders = key -> designer.ladder(key, Math.min(budget / 8, 1 << 30));
  }

  /** Builds tables that may grow later and never shrink, in at most half of the budget. */
  void pin(List<TableKey> keys) {
    List<Claim> claims =
        keys.stream().map(key -> new Claim(key, ladders.apply(key), Demand.none())).toList();
    List<TableDesign> designs =
        new Allotment(claims.stream().map(Claim::firstBid).toList(), budget / 2)
            .divide().stream().flatMap(Optional::stream).toList();
    if (designs.size() < claims.size()) {
      throw new IllegalArgumentException("twinexp.cache.size is too small for twinexp.cache.bases");
    }
    List<CompletableFuture<Void>> started = new ArrayList<>();
    for (Claim claim : claims) {
      TableDesign design = designs.get(started.size());
      claim.pin(design);
      named.put(claim.key(), claim);
      started.add(scheduler.submit(design.buildSeconds(), turn -> build(turn, claim, design)));
    }
    Turn.all(started).join();
  }

  @Nullable Claim claim(TableKey key) {
    Claim claim = named.get(key);
    return claim != null ? claim : earned.getIfPresent(key);
  }

  Stream<Claim> claims() {
    return Stream.concat(named.values().stream(), earned.asMap().values().stream());
  }

  long builds() {
    return builds.sum();
  }

  /** Counts a request towards a base's demand. From so many requests on, the base has a claim. */
  void count(TableKey key, Demand more, int requestsToEarn) {
    Claim claim = claim(key);
    if (claim == null) {
      Demand all = counted.asMap().merge(key.name(), more, Demand::plus);
      if (all.requests() >= requestsToEarn) {
        counted.invalidate(key.name());
        earned.asMap().putIfAbsent(key, new Claim(key, ladders.apply(key), all));
        demandHasChanged.set(true);
      }
    } else if (claim.add(more)) {
      demandHasChanged.set(true);
    }
  }

  /** Dividing waits for this, so that it sees all bases of a request and does not delay it. */
  void requestEnded() {
    requestsSinceDivision.incrementAndGet();
    divideIfDue();
  }

  private static Caffeine<Object, Object> cache(int size) {
    return Caffeine.newBuilder().maximumSize(size).expireAfterAccess(IDLE).executor(Runnable::run);
  }

  private void forget(@Nullable TableKey key, @Nullable Claim claim, RemovalCause cause) {
    Objects.requireNonNull(claim).end();
    demandHasChanged.set(true);
  }

  private void divideIfDue() {
    if (demandHasChanged.get()
        && requestsSinceDivision.get() >= earned.estimatedSize() / CLAIMS_PER_REQUEST
        && dividing.compareAndSet(false, true)) {
      demandHasChanged.set(false);
      requestsSinceDivision.set(0);
      Queue<Change> changes = new ArrayDeque<>();
      inBackground(0, turn -> turn.run(() -> changes.addAll(divide())), changes);
    }
  }

  /** Drops the tables that get no memory, and lists those to build. The shrinking come first. */
  private List<Change> divide() {
    List<Claim> claims = claims().toList();
    Iterator<Optional<TableDesign>> designs =
        new Allotment(claims.stream().map(Claim::bid).toList(), budget).divide().iterator();
    List<Change> changes = new ArrayList<>();
    for (Claim claim : claims) {
      Optional<TableDesign> present = claim.table().map(SharedTable::design);
      Optional<TableDesign> next = designs.next();
      if (next.isEmpty()) {
        claim.keep(null);
      } else if (!next.equals(present)) {
        long growth = next.get().bytes() - present.map(TableDesign::bytes).orElse(0L);
        changes.add(new Change(claim, next.get(), growth));
      }
    }
    changes.sort(Comparator.comparingLong(Change::growth));
    return changes;
  }

  /**
   * Runs a job, then one for each change in turn, while requests go on with the old tables. A
   * failure, as for want of memory, leaves the rest to the next division.
   */
  @SuppressWarnings("FutureReturnValueIgnored")
  private void inBackground(
      double seconds, Function<Turn, CompletableFuture<?>> work, Queue<Change> changes) {
    BiConsumer<@Nullable Object, @Nullable Throwable> next =
        (result, failure) -> {
          Change change = failure == null ? changes.poll() : null;
          if (change == null) {
            dividing.set(false);
            divideIfDue();
          } else {
            TableDesign design = change.design();
            inBackground(design.buildSeconds(), t -> build(t, change.claim(), design), changes);
          }
        };
    scheduler.submit(seconds, turn -> work.apply(turn).whenComplete(next));
  }

  private CompletableFuture<Void> build(Turn turn, Claim claim, TableDesign design) {
    SharedTable table = new SharedTable(claim.key(), design);
    return table
        .build(turn)
        .thenRun(builds::increment)
        .thenRun(() -> claim.keep(table))
        .whenComplete((result, failure) -> table.release());
  }
}

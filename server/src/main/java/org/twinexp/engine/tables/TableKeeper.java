package org.twinexp.engine.tables;

import static com.github.benmanes.caffeine.cache.Scheduler.systemScheduler;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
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

  /** A base takes another's claim only with this many times its demand, so equals never swap. */
  private static final double DEMAND_TO_DISPLACE = 2;

  private final Scheduler scheduler;
  private final long budget;
  private final Function<TableKey, List<TableDesign>> ladders;
  private final AtomicBoolean demandHasChanged = new AtomicBoolean();
  private final AtomicBoolean dividing = new AtomicBoolean();
  private final AtomicLong requestsSinceDivision = new AtomicLong();
  private final LongAdder builds = new LongAdder();
  private final Map<TableKey, Claim> named = new ConcurrentHashMap<>();
  private final Cache<TableKey.Name, Demand> counted =
      cache().maximumSize(MAX_COUNTED_BASES).build();
  private final Cache<TableKey, Claim> earned =
      cache().scheduler(systemScheduler()).removalListener(this::forget).build();

  /** The claims that waiting bases have yet to be compared with. Guarded by this keeper. */
  private Iterator<Claim> rivals = Collections.emptyIterator();

  private record Change(Claim claim, TableDesign design, long growth) {}

  TableKeeper(TableDesigner designer, Scheduler scheduler, long budget) {
    this.scheduler = scheduler;
    this.budget = budget;
    // No table takes more than an eighth of the budget, or a gigabyte.
    ladders = key -> designer.ladder(key, Math.min(budget / 8, 1 << 30));
  }

  /**
   * Builds tables that may grow later and never shrink, in at most half of the budget. The optional
   * ones share what the required ones leave of that.
   */
  void pin(List<TableKey> required, List<TableKey> optional) {
    long used = pin(required, budget / 2);
    if (named.size() < required.size()) {
      throw new IllegalArgumentException("twinexp.cache.size is too small for twinexp.cache.bases");
    }
    pin(optional, budget / 2 - used);
  }

  /** Returns the bytes that it has used. */
  private long pin(List<TableKey> keys, long room) {
    List<Claim> claims =
        keys.stream().map(key -> new Claim(key, ladders.apply(key), Demand.none())).toList();
    Map<Claim, TableDesign> designs = allot(claims, Claim::firstBid, room);
    List<CompletableFuture<Void>> started = new ArrayList<>();
    designs.forEach(
        (claim, design) -> {
          claim.pin(design);
          named.put(claim.key(), claim);
          started.add(scheduler.submit(design.buildSeconds(), turn -> build(turn, claim, design)));
        });
    Turn.all(started).join();
    return designs.values().stream().mapToLong(TableDesign::bytes).sum();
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
      if (all.requests() >= requestsToEarn && admit(key, all)) {
        counted.invalidate(key.name());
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

  /**
   * Gives a base a claim if there is room, or else if it is wanted far more than the next rival in
   * turn. That rival's demand is still counted, so it can come back.
   */
  private synchronized boolean admit(TableKey key, Demand demand) {
    if (earned.estimatedSize() >= TableCache.MAX_CLAIMS) {
      if (!rivals.hasNext()) {
        rivals = earned.asMap().values().iterator();
      }
      Claim rival = rivals.hasNext() ? rivals.next() : null;
      if (rival == null
          || demand.directSeconds() <= DEMAND_TO_DISPLACE * rival.demand().directSeconds()
          || !earned.asMap().remove(rival.key(), rival)) {
        return false;
      }
      counted.put(rival.key().name(), rival.demand());
    }
    earned.asMap().putIfAbsent(key, new Claim(key, ladders.apply(key), demand));
    return true;
  }

  /** Divides memory by the claims' bids, and returns the design of each that gets one. */
  private static Map<Claim, TableDesign> allot(
      List<Claim> claims, Function<Claim, Allotment.Bid> bidding, long room) {
    List<Allotment.Bid> bids = claims.stream().map(bidding).toList();
    List<Optional<TableDesign>> granted = new Allotment(bids, room).divide();
    Map<Claim, TableDesign> designs = new LinkedHashMap<>();
    for (int i = 0; i < claims.size(); i++) {
      Claim claim = claims.get(i);
      claim.granted(bids.get(i), granted.get(i));
      granted.get(i).ifPresent(design -> designs.put(claim, design));
    }
    return designs;
  }

  private static Caffeine<Object, Object> cache() {
    return Caffeine.newBuilder().expireAfterAccess(IDLE).executor(Runnable::run);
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
    Map<Claim, TableDesign> designs = allot(claims, Claim::bid, budget);
    List<Change> changes = new ArrayList<>();
    for (Claim claim : claims) {
      Optional<TableDesign> present = claim.table().map(SharedTable::design);
      Optional<TableDesign> next = Optional.ofNullable(designs.get(claim));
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
    SharedTable table = new SharedTable(design);
    return table
        .build(turn, claim.key()::baseOrInverseVarTime)
        .thenRun(builds::increment)
        .thenRun(() -> claim.keep(table))
        .whenComplete((result, failure) -> table.release());
  }
}

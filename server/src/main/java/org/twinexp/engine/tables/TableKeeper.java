package org.twinexp.engine.tables;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.twinexp.engine.scheduling.Scheduler;
import org.twinexp.engine.scheduling.Turn;

/**
 * Decides which tables are kept, and builds them. Whenever a claim's demand has doubled, the {@link
 * Allotment} divides the memory anew. Steady demand therefore causes no work here.
 */
final class TableKeeper {
  /** A division of the memory takes time for each claim, which so many requests must outweigh. */
  private static final int CLAIMS_PER_REQUEST = 64;

  /** No table takes more than an eighth of the budget. */
  private static final int MIN_TABLES = 8;

  private static final long MAX_TABLE_BYTES = 1 << 30;

  /** From about this many entries on, a lookup beats even a term whose squarings are free. */
  private static final int USEFUL_ENTRIES = 1024;

  /** Shares of full length are never negative, so a named base's inverse starts out smaller. */
  private static final double INVERSE_WEIGHT = 0.125;

  private final TableDesigner designer;
  private final Scheduler scheduler;
  private final long budget;
  private final Supplier<Stream<Claim>> allClaims;
  private final BiFunction<TableKey, TableDesign, SharedTable> newTable;
  private final AtomicBoolean demandHasDoubled = new AtomicBoolean();
  private final AtomicBoolean dividing = new AtomicBoolean();
  private final AtomicLong requestsSinceDivision = new AtomicLong();
  private volatile int claimsAtDivision;

  private record Change(Claim claim, TableDesign design, long growth) {}

  TableKeeper(
      TableDesigner designer,
      Scheduler scheduler,
      long budget,
      Supplier<Stream<Claim>> allClaims,
      BiFunction<TableKey, TableDesign, SharedTable> newTable) {
    this.designer = designer;
    this.scheduler = scheduler;
    this.budget = budget;
    this.allClaims = allClaims;
    this.newTable = newTable;
  }

  Claim newClaim(TableKey key, Demand demand) {
    return new Claim(key, ladder(key), demand);
  }

  /**
   * Builds a table for each claim, in at most half of the budget. It may grow later, and never
   * shrinks below this size. Returns the budget that would give each a useful one.
   */
  long pin(List<Claim> claims) {
    Iterator<Optional<TableDesign>> designs =
        Allotment.divide(claims.stream().map(this::firstBid).toList(), budget / 2).iterator();
    List<CompletableFuture<Void>> started = new ArrayList<>();
    double usefulBytes = 0;
    for (Claim claim : claims) {
      TableDesign design =
          designs
              .next()
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "twinexp.cache.size is too small for twinexp.cache.bases"));
      claim.pin(design);
      started.add(scheduler.submit(design.buildSeconds(), turn -> build(turn, claim, design)));
      usefulBytes += weight(claim.key()) * USEFUL_ENTRIES * design.prices().entryBytes();
    }
    Turn.all(started).join();
    return (long) (2 * usefulBytes);
  }

  void demandDoubled() {
    demandHasDoubled.set(true);
  }

  /** Dividing waits for this, so that it sees all bases of a request and does not delay it. */
  void requestEnded() {
    requestsSinceDivision.incrementAndGet();
    divideIfDue();
  }

  private List<TableDesign> ladder(TableKey key) {
    return designer.ladder(key, Math.min(MAX_TABLE_BYTES, budget / MIN_TABLES));
  }

  /** Named bases count as equally wanted, and any table as far better than none. */
  private Allotment.Bid firstBid(Claim claim) {
    TableKey key = claim.key();
    Function<TableDesign, Allotment.Option> option =
        design -> {
          double seconds = design.secondsPerPower(key.length(), design.prices().width());
          return new Allotment.Option(design, 1e3 - weight(key) * seconds);
        };
    return new Allotment.Bid(ladder(key).stream().map(option).toList(), false);
  }

  private static double weight(TableKey key) {
    return key.inverse() ? INVERSE_WEIGHT : 1;
  }

  private void divideIfDue() {
    if (demandHasDoubled.get()
        && requestsSinceDivision.get() >= claimsAtDivision / CLAIMS_PER_REQUEST
        && dividing.compareAndSet(false, true)) {
      demandHasDoubled.set(false);
      requestsSinceDivision.set(0);
      Queue<Change> changes = new ArrayDeque<>();
      inBackground(0, turn -> turn.run(() -> changes.addAll(divide())), changes);
    }
  }

  /** Drops the tables that get no memory, and lists those to build. The shrinking come first. */
  private List<Change> divide() {
    List<Claim> claims = allClaims.get().toList();
    claimsAtDivision = claims.size();
    Iterator<Optional<TableDesign>> designs =
        Allotment.divide(claims.stream().map(Claim::bid).toList(), budget).iterator();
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
    SharedTable table = newTable.apply(claim.key(), design);
    return table
        .build(turn)
        .whenComplete(
            (result, failure) -> {
              if (failure == null) {
                claim.keep(table);
              } else {
                table.release();
              }
            });
  }
}

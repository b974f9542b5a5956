package org.twinexp.engine.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** A base that is named or keeps coming, with its demand and the table that is kept for it. */
final class Claim {
  /** Another table must be this much faster to replace the present one, so that builds end. */
  private static final double WORTH_REPLACING = 1.07;

  /** Shares of full length are never negative, so a named base's inverse starts out smaller. */
  private static final double INVERSE_WEIGHT = 0.125;

  /** A ballot raises most of its keys twice: once for its result, and once for the check. */
  private static final int POWERS_IN_A_BALLOT = 2;

  private final TableKey key;
  private final List<TableDesign> designs;
  private final LongAdder powersAsked = new LongAdder();
  private Demand demand;
  private double powersAtLastBid;
  private @Nullable SharedTable table;
  private @Nullable TableDesign floor;
  private boolean ended;
  private volatile boolean shortOfMemory;

  /** Takes the designs to choose from, smallest first. */
  Claim(TableKey key, List<TableDesign> designs, Demand demand) {
    this.key = key;
    this.designs = designs;
    this.demand = demand;
  }

  TableKey key() {
    return key;
  }

  /** The caller does not hold the table. */
  synchronized Optional<SharedTable> table() {
    return Optional.ofNullable(table);
  }

  LongAdder powersAsked() {
    return powersAsked;
  }

  /** Tells whether the last division had no room for the table that would have served best. */
  boolean isShortOfMemory() {
    return shortOfMemory;
  }

  /** Notes what a division has granted for a bid. The cache may be too small for any design. */
  void granted(Allotment.Bid bid, Optional<TableDesign> design) {
    shortOfMemory = designs.isEmpty() || !design.equals(bid.best());
  }

  /** Returns the demand as it stands now. */
  synchronized Demand demand() {
    return demand.plus(Demand.none());
  }

  /** Counts a request, and tells whether the demand has doubled since the last bid. */
  synchronized boolean add(Demand more) {
    demand = demand.plus(more);
    return demand.powers() >= 2 * powersAtLastBid;
  }

  /**
   * Says what each table would have saved so far. The base cannot afford one whose building takes
   * longer than its powers have taken.
   */
  synchronized Allotment.Bid bid() {
    demand = demand();
    powersAtLastBid = demand.powers();
    List<Allotment.Option> options = new ArrayList<>();
    TableDesign present = table == null ? null : table.design();
    for (TableDesign design : designs) {
      boolean has = design.equals(present);
      boolean affords = design.buildSeconds() <= demand.spentSeconds();
      if (has || affords || design.equals(floor)) {
        double seconds = demand.powers() * design.secondsPerPower(key.length(), demand.lastCount());
        double saving = demand.directSeconds() - seconds * (has ? 1 : WORTH_REPLACING);
        options.add(new Allotment.Option(design, saving));
      }
    }
    options.removeIf(option -> floor != null && option.design().bytes() < floor.bytes());
    return new Allotment.Bid(options, floor != null);
  }

  /**
   * Before any request, named bases count as equally wanted, and any table as far better than none.
   */
  Allotment.Bid firstBid() {
    List<Allotment.Option> options = new ArrayList<>();
    for (TableDesign design : designs) {
      double seconds = design.secondsPerPower(key.length(), POWERS_IN_A_BALLOT);
      options.add(
          new Allotment.Option(design, 1e3 - seconds * (key.inverse() ? INVERSE_WEIGHT : 1)));
    }
    return new Allotment.Bid(options, false);
  }

  /** Keeps a table from now on, and never one that is smaller than this design's. */
  synchronized void pin(TableDesign design) {
    floor = design;
  }

  /** Holds the new table, if any, in place of the old one. */
  synchronized void keep(@Nullable SharedTable next) {
    table().ifPresent(SharedTable::release);
    table = next != null && !ended && next.tryHold() ? next : null;
  }

  /** Lets go of the table, and of any that is still being built. */
  synchronized void end() {
    ended = true;
    keep(null);
  }
}

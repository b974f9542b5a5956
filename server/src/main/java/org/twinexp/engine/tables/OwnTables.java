package org.twinexp.engine.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.twinexp.algorithm.Batches;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.lanes.Cheapest;

/**
 * The tables that requests build for themselves, and free when they end. This is all that a secret
 * base gets: nothing here depends on a base's value, and nothing of a base is kept or counted.
 */
public final class OwnTables implements TableSource {
  /** What a request may take for a table when others have used up the working memory. */
  private static final long ALWAYS_ALLOWED_BYTES = 256 << 10;

  private final TableDesigner designer;
  private final long maxBytes;
  private final AtomicLong bytes = new AtomicLong();

  public OwnTables(TableDesigner designer, int threads) {
    this.designer = designer;
    maxBytes = threads * Turn.WORKING_BYTES;
  }

  @Override
  public boolean knows(TableKey key) {
    return false;
  }

  @Override
  public Optional<SharedTable> offer(Need need) {
    return choose(need).get().flatMap(table -> table);
  }

  @Override
  public OwnLoan lend() {
    return new OwnLoan();
  }

  /** Chooses between no table and the best one that the request could build. */
  Cheapest<Optional<SharedTable>> choose(Need need) {
    int count = need.count();
    Cheapest<Optional<SharedTable>> cheapest = new Cheapest<>();
    cheapest.offer(Optional.empty(), need.directSeconds());
    if (need.mayBuild()) {
      long allowed = bytes.get() < maxBytes ? Turn.WORKING_BYTES : ALWAYS_ALLOWED_BYTES;
      for (TableDesign design : designer.cheapest(need.key(), count, allowed).stream().toList()) {
        // The other prices take idle lanes for free, so this one must too.
        int width = design.arithmetic().width();
        double filled = (double) count / (Batches.ceilDiv(count, width) * width);
        double seconds = design.buildSeconds() + design.useSeconds(need.length(), count, 1);
        cheapest.offer(Optional.of(new SharedTable(design)), filled * seconds);
      }
    }
    return cheapest;
  }

  /** The tables of one request. */
  public final class OwnLoan implements Loan {
    private final List<SharedTable> tables = new ArrayList<>();

    private OwnLoan() {}

    @Override
    public Optional<SharedTable> take(Need need) {
      Optional<SharedTable> table = offer(need);
      table.ifPresent(this::add);
      return table;
    }

    @Override
    public void end() {
      for (SharedTable table : tables) {
        bytes.addAndGet(-table.design().bytes());
        table.release();
      }
    }

    void add(SharedTable table) {
      tables.add(table);
      bytes.addAndGet(table.design().bytes());
    }

    long built() {
      return tables.stream().filter(SharedTable::isBuilt).count();
    }
  }
}

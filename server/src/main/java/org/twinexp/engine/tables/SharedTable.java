package org.twinexp.engine.tables;

import java.math.BigInteger;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.twinexp.algorithm.FixedBaseMethod;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Table;
import org.twinexp.lanes.Timing;

/**
 * A fixed-base table with a count of its holders: requests, and the cache. It takes no memory until
 * it is built, and frees it when the last holder lets go.
 */
public final class SharedTable {
  private final TableKey key;
  private final TableDesign design;
  private final Backends backends;
  private final Runnable onBuilt;
  private final AtomicInteger holders = new AtomicInteger(1);
  private volatile @Nullable Table entries;
  private volatile boolean built;

  /** Makes the caller its one holder. */
  SharedTable(TableKey key, TableDesign design, Backends backends, Runnable onBuilt) {
    this.key = key;
    this.design = design;
    this.backends = backends;
    this.onBuilt = onBuilt;
  }

  public TableDesign design() {
    return design;
  }

  public boolean isBuilt() {
    return built;
  }

  /** Needs the table to be built and held. */
  public Table entries() {
    return Objects.requireNonNull(entries);
  }

  /** Builds the table. The caller holds it until the future ends, when no task is left writing. */
  public CompletableFuture<Void> build(Turn turn) {
    FixedBaseMethod method = design.method();
    UnaryOperator<BigInteger> invert = value -> backends.invert(value, key.modulus());
    Consumer<Lanes> seed =
        lanes -> {
          entries = design.backend().newTable(key.modulus(), method.entries());
          BigInteger base = key.inverse() ? invert.apply(key.base()) : key.base();
          method.seed(lanes, entries(), base, invert);
        };
    return write(turn, seed)
        .thenCompose(
            seeded ->
                Turn.all(
                    IntStream.iterate(0, r -> r < method.rows(), r -> r + design.prices().width())
                        .mapToObj(row -> write(turn, lanes -> method.fill(lanes, entries(), row)))
                        .toList()))
        .thenRun(
            () -> {
              built = true;
              onBuilt.run();
            });
  }

  /** Becomes a holder, unless the last one has already let go. */
  boolean tryHold() {
    return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  void release() {
    if (holders.decrementAndGet() == 0 && entries != null) {
      entries.close();
    }
  }

  /** No exponent has a part in building, so it need not run in constant time. */
  private CompletableFuture<Table> write(Turn turn, Consumer<Lanes> step) {
    return turn.run(
        () -> {
          try (Lanes lanes =
              design.backend().open(key.modulus(), Timing.VARIABLE, turn::checkpoint)) {
            step.accept(lanes);
            lanes.flush();
            return entries();
          }
        });
  }
}

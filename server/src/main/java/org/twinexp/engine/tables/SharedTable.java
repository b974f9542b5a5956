package org.twinexp.engine.tables;

import java.math.BigInteger;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.twinexp.algorithm.Batches;
import org.twinexp.algorithm.FixedBaseMethod;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Table;

/**
 * A fixed-base table with a count of its holders: requests, and the cache. It takes no memory until
 * it is built, and frees it when the last holder lets go.
 */
public final class SharedTable {

  private final TableDesign design;
  private final AtomicInteger holders = new AtomicInteger(1);
  private volatile @Nullable Table entries;
  private volatile boolean built;

  /** Makes the caller its one holder. */
  SharedTable(TableDesign design) {
    this.design = design;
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

  /**
   * Builds the table. The caller holds it until the future ends, when no task is left writing.
   *
   * @param base is asked within the first task
   */
  public CompletableFuture<Void> build(Turn turn, Supplier<BigInteger> base) {
    BigInteger modulus = design.arithmetic().modulus();
    FixedBaseMethod method = design.method();

    Consumer<Lanes> seed =
        lanes -> {
          entries = design.arithmetic().backend().newTable(modulus, method.entries());

          method.seed(lanes, entries(), base.get(), value -> value.modInverse(modulus));
        };
    int width = design.arithmetic().width();
    IntFunction<CompletableFuture<Table>> fill =
        part -> write(turn, lanes -> method.fill(lanes, entries(), part * width));
    IntStream parts = IntStream.range(0, Batches.ceilDiv(method.rows(), width));
    return write(turn, seed)
        .thenCompose(seeded -> Turn.all(parts.mapToObj(fill).toList()))
        .thenRun(() -> built = true);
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

  private CompletableFuture<Table> write(Turn turn, Consumer<Lanes> step) {
    Function<Lanes, Table> flushed =
        lanes -> {
          step.accept(lanes);
          lanes.flush();
          return entries();
        };
    return turn.run(() -> design.arithmetic().compute(turn::checkpoint, flushed));
  }
}

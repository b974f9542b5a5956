package org.twinexp.engine.scheduling;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One job's place in the {@link Scheduler}. */
public interface Turn {
  /** The native memory that one task may take for its tables. */
  long WORKING_BYTES = 16 << 20;

  /** Queues a task. If the job is stopped first, the task fails without running. */
  <T> CompletableFuture<T> run(Supplier<T> task);

  /** Throws if the job has been stopped, and lets much smaller jobs go first. Called by tasks. */
  void checkpoint();

  /** Waits for all of the futures, even if some fail. */
  static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> futures.stream().map(CompletableFuture::join).toList());
  }
}

package org.twinexp.engine.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.twinexp.engine.Engines;
import org.twinexp.lanes.Numbers;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SchedulerTest {
  private final Scheduler scheduler = new Scheduler(1);
  private final List<String> ran = new CopyOnWriteArrayList<>();
  private volatile boolean open;

  @AfterEach
  void close() {
    open = true;
    scheduler.close();
  }

  @Test
  void smallJobsOvertakeAndEqualOnesKeepTheirOrder() {
    var jobs = List.of(occupy(), job("a", 1000, 2), job("b", 1000, 2), job("small", 1, 2));
    open = true;
    jobs.forEach(CompletableFuture::join);
    assertThat(ran).containsExactly("small", "small", "a", "a", "b", "b");
  }

  @Test
  void aJobThatHasWaitedItsShareIsNotOvertaken() throws InterruptedException {
    var blocker = occupy();
    var old = job("old", 0.01, 1);
    Thread.sleep(30);
    var small = job("small", 0.0001, 1);
    open = true;
    CompletableFuture.allOf(blocker, old, small).join();
    assertThat(ran).containsExactly("old", "small");
  }

  @Test
  void aLongTaskGivesWayToMuchSmallerJobsOnly() {
    var bulk = endless(1000);
    var medium = job("medium", 500, 1);
    job("small", 1, 2).join();
    assertThat(ran).containsExactly("small", "small");
    bulk.cancel(false);
    medium.join();
  }

  @Test
  void aCancelledJobLeavesAheadOfOthersWithoutRunning() {
    var blocker = occupy();
    var cancelled = job("cancelled", 1000, 3);
    var next = scheduler.submit(1, turn -> turn.run(scheduler::jobs));
    cancelled.cancel(false);
    open = true;
    blocker.join();
    assertThat(next.join()).isOne();
    assertThat(ran).isEmpty();
  }

  @Test
  void aFailureReachesItsOwnJobOnly() {
    var failing = scheduler.submit(1, turn -> turn.run(() -> List.of().get(0)));
    assertThatThrownBy(failing::join).hasCauseInstanceOf(IndexOutOfBoundsException.class);
    assertThat(job("next", 1, 1).join()).containsExactly(true);
  }

  @Test
  void oneJobUsesAllThreads() {
    AtomicInteger started = new AtomicInteger();
    try (Scheduler wide = new Scheduler(4)) {
      var threads =
          wide.submit(
              1,
              turn ->
                  Turn.all(
                      Numbers.list(
                          4,
                          () ->
                              turn.run(
                                  () -> {
                                    started.incrementAndGet();
                                    Engines.waitUntil(() -> started.get() == 4);
                                    return Thread.currentThread();
                                  }))));
      assertThat(threads.join()).hasSize(4).doesNotHaveDuplicates();
    }
  }

  @Test
  void closingEndsRunningAndLaterJobs() {
    var running = endless(1);
    scheduler.close();
    assertThat(running).isCancelled();
    assertThat(job("late", 1, 1)).isCompletedExceptionally();
    assertThat(scheduler.runningTasks()).isZero();
  }

  private CompletableFuture<List<Boolean>> job(String name, double seconds, int tasks) {
    return scheduler.submit(
        seconds, turn -> Turn.all(Numbers.list(tasks, () -> turn.run(() -> ran.add(name)))));
  }

  /** Keeps the thread busy, with no checkpoint, until {@code open} is set. */
  private CompletableFuture<?> occupy() {
    return busy(0, false);
  }

  private CompletableFuture<?> endless(double seconds) {
    return busy(seconds, true);
  }

  private CompletableFuture<?> busy(double seconds, boolean checkpoints) {
    CompletableFuture<Object> job =
        scheduler.submit(
            seconds,
            turn ->
                turn.run(
                    () -> {
                      Engines.waitUntil(
                          () -> {
                            if (checkpoints) {
                              turn.checkpoint();
                            }
                            return open;
                          });
                      return turn;
                    }));
    Engines.waitUntil(() -> scheduler.runningTasks() == 1);
    return job;
  }
}

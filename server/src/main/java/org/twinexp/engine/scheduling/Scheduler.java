package org.twinexp.engine.scheduling;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares the cores among jobs by fair queueing.
 *
 * <p>All threads work on the job that would finish first if the cores were divided equally among
 * all jobs. So a small job overtakes a large one, equal jobs finish in the order that they came,
 * and none starves. A long task need not end for that: at its checkpoints, its thread runs the
 * tasks of much smaller jobs.
 */
public final class Scheduler implements AutoCloseable {
  /** A task gives way to jobs that are at least this many times smaller than its own. */
  private static final int GIVE_WAY_RATIO = 8;

  /** Tasks that have given way keep their memory, so a thread holds at most this many. */
  private static final int MAX_DEPTH = 3;

  private final List<Worker> workers = new ArrayList<>();
  private final AtomicInteger runningTasks = new AtomicInteger();

  // The rest is guarded by this scheduler's monitor, under which no task or callback ever runs.
  private final Set<Entry> jobs = new HashSet<>();
  private final NavigableSet<Entry> ready =
      new TreeSet<>(
          Comparator.<Entry>comparingDouble(job -> job.finish)
              .thenComparingLong(job -> job.number));
  private long jobsSoFar;
  private boolean closed;

  /** The core-seconds that a job present from the start would have had under equal division. */
  private double clock;

  private long clockNanos = System.nanoTime();

  public Scheduler(int threads) {
    for (int i = 0; i < threads; i++) {
      workers.add(new Worker("twinexp-engine-" + i));
    }
    workers.forEach(Thread::start);
  }

  /**
   * Starts a job. Completing the returned future from outside, as by cancelling, stops it.
   *
   * @param work queues the job's tasks, and returns a future that ends when none of them is left
   */
  public <T> CompletableFuture<T> submit(
      double seconds, Function<Turn, CompletableFuture<T>> work) {
    return submit(seconds, new LongAdder(), work);
  }

  /** Starts a job, and adds the nanoseconds that threads spend on it to an account. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callbacks cannot fail.
  public <T> CompletableFuture<T> submit(
      double seconds, LongAdder account, Function<Turn, CompletableFuture<T>> work) {
    CompletableFuture<T> outcome = new CompletableFuture<>();
    Entry job = enter(seconds, account, outcome);
    outcome.whenComplete((result, failure) -> stop(job));
    CompletableFuture.<Turn>completedFuture(job)
        .thenCompose(work)
        .whenComplete(
            (result, failure) -> {
              leave(job);
              if (failure == null) {
                outcome.complete(result);
              } else {
                boolean wrapped = failure instanceof CompletionException;
                Throwable cause = wrapped ? failure.getCause() : null;
                outcome.completeExceptionally(cause == null ? failure : cause);
              }
            });
    return outcome;
  }

  public int threads() {
    return workers.size();
  }

  public synchronized int jobs() {
    return jobs.size();
  }

  public int runningTasks() {
    return runningTasks.get();
  }

  /** Cancels all jobs, and waits until their tasks have ended. */
  @Override
  public void close() {
    List<Entry> unfinished;
    synchronized (this) {
      closed = true;
      unfinished = List.copyOf(jobs);
      notifyAll();
    }
    unfinished.forEach(job -> job.outcome.cancel(false));
    try {
      for (Worker worker : workers) {
        worker.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized Entry enter(
      double seconds, LongAdder account, CompletableFuture<?> outcome) {
    Entry job = new Entry(seconds, account, outcome);
    jobs.add(job);
    return job;
  }

  private synchronized void leave(Entry job) {
    advanceClock();
    jobs.remove(job);
  }

  /** Moves a stopped job to the front, where its tasks fail at once and its memory is released. */
  private synchronized void stop(Entry job) {
    boolean waiting = ready.remove(job);
    job.finish = Double.NEGATIVE_INFINITY;
    job.seconds = 0;
    if (waiting) {
      ready.add(job);
    }
  }

  private synchronized double advanceClock() {
    long now = System.nanoTime();
    clock += (now - clockNanos) * 1e-9 * workers.size() / Math.max(1, jobs.size());
    clockNanos = now;
    return clock;
  }

  private synchronized boolean enqueue(Entry job, Runnable task) {
    if (!closed) {
      job.tasks.add(task);
      ready.add(job);
      notifyAll();
    }
    return !closed;
  }

  /** Waits for a task, and returns null when there will be no more. */
  private synchronized @Nullable Runnable next() throws InterruptedException {
    while (ready.isEmpty() && !closed) {
      wait();
    }
    return ready.isEmpty() ? null : take(ready.first());
  }

  private synchronized @Nullable Runnable nextToGiveWayTo(Entry current) {
    for (Entry job : ready.headSet(current)) {
      if (job.seconds * GIVE_WAY_RATIO <= current.seconds) {
        return take(job);
      }
    }
    return null;
  }

  private Runnable take(Entry job) {
    Runnable task = job.tasks.remove();
    if (job.tasks.isEmpty()) {
      ready.remove(job);
    }
    return task;
  }

  private final class Entry implements Turn {
    private final long number = jobsSoFar++;
    private final LongAdder account;
    private final CompletableFuture<?> outcome;
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private double seconds;
    private double finish;

    Entry(double seconds, LongAdder account, CompletableFuture<?> outcome) {
      this.seconds = seconds;
      this.finish = advanceClock() + seconds;
      this.account = account;
      this.outcome = outcome;
    }

    @Override
    public <T> CompletableFuture<T> run(Supplier<T> task) {
      CompletableFuture<T> result = new CompletableFuture<>();
      Runnable guarded =
          () -> {
            try {
              requireRunning();
              T value = task.get();
              chargeThisThread();
              result.complete(value);
            } catch (RuntimeException | Error e) {
              result.completeExceptionally(e);
            }
          };
      if (!enqueue(this, guarded)) {
        result.cancel(false);
      }
      return result;
    }

    @Override
    public void checkpoint() {
      chargeThisThread();
      requireRunning();
      if (Thread.currentThread() instanceof Worker worker && worker.depth < MAX_DEPTH) {
        for (Runnable task; (task = nextToGiveWayTo(this)) != null; ) {
          worker.perform(task);
          requireRunning();
        }
      }
    }

    private void chargeThisThread() {
      if (Thread.currentThread() instanceof Worker worker) {
        account.add(worker.lap());
      }
    }

    private void requireRunning() {
      if (outcome.isDone()) {
        throw new Stopped();
      }
    }
  }

  /** Carries no stack trace, since a large job may have thousands of tasks to fail. */
  private static final class Stopped extends CompletionException {
    private static final long serialVersionUID = 1;

    Stopped() {
      super("the job was stopped");
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
      return this;
    }
  }

  private final class Worker extends Thread {
    private int depth;
    private long lapStart;

    Worker(String name) {
      super(name);
      setDaemon(true);
    }

    @Override
    public void run() {
      try {
        for (Runnable task; (task = next()) != null; ) {
          perform(task);
        }
      } catch (InterruptedException e) {
        interrupt();
      }
    }

    /** Returns the nanoseconds since the last call. */
    long lap() {
      long before = lapStart;
      lapStart = System.nanoTime();
      return lapStart - before;
    }

    void perform(Runnable task) {
      depth++;
      runningTasks.incrementAndGet();
      lap();
      task.run();
      lap();
      runningTasks.decrementAndGet();
      depth--;
    }
  }
}

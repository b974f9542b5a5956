package org.twinexp.http.admission;

import java.util.Locale;
import org.twinexp.http.settings.Budget;
import org.twinexp.http.settings.Limits;
import org.twinexp.http.settings.Queue;
import org.twinexp.http.wire.Refusal;

/**
 * Decides what the server takes on. A request holds all that it is granted on one {@link Ticket}:
 * bytes in flight, room in the queue, and work from its client's budget. Thread-safe.
 */
public final class Admission {
  /**
   * The work around the arithmetic: reading, planning, writing and collecting garbage. It follows
   * the bytes that a request holds, since every item counts for some, however short its numbers.
   */
  private static final double HANDLING_SECONDS_PER_BYTE = 30e-9;

  private final Limits limits;
  private final QueuedWork queue;
  private final BytesInFlight bytes;
  private final WorkBudgets budgets;

  public Admission(Limits limits, Queue settings, Budget budget, int threads) {
    this.limits = limits;
    queue = new QueuedWork(settings.maxWait(), threads);
    bytes = new BytesInFlight(settings.bytes(), queue::retryAfterSeconds);
    budgets = new WorkBudgets(budget, limits);
  }

  /**
   * Opens an empty ticket, or refuses a body that is too large or would not fit now. Nothing is
   * reserved yet, so a sender cannot hold memory with bytes that it has only announced.
   *
   * @param declaredBytes the Content-Length, or -1 if there is none
   */
  public Ticket open(Client client, long declaredBytes) {
    checkBodySize(declaredBytes);
    Ticket ticket = new Ticket(client);
    ticket.lease.expect(declaredBytes);
    return ticket;
  }

  /** Returns the work that is admitted and not yet done, in seconds of one core. */
  public double queuedSeconds() {
    return queue.seconds();
  }

  public long bytesInFlight() {
    return bytes.heldBytes();
  }

  /** Suggests when a client that found the server busy should come back. */
  public long retryAfterSeconds() {
    return queue.retryAfterSeconds();
  }

  private void checkBodySize(long size) {
    long most = limits.bodyBytes().toBytes();
    if (size > most) {
      throw Refusal.overLimit("the body is too large", "bodyBytes", most);
    }
  }

  /**
   * What one request holds. A method that takes something either takes all of it, or takes nothing
   * and throws a {@link Refusal}. A ticket serves one thread at a time, but any thread may call
   * {@link #endWork} and {@link #stopWork}.
   */
  public final class Ticket implements AutoCloseable {
    private final Client client;
    private final BytesInFlight.Lease lease;
    private long bodyBytes;
    private long handledBytes;
    private boolean queued;
    private double workSeconds;

    private Ticket(Client client) {
      this.client = client;
      lease = bytes.lease(client);
    }

    /** Takes memory for more of the body. */
    public void takeBodyBytes(long count) {
      checkBodySize(bodyBytes + count);
      takeBytes(count);
      bodyBytes += count;
    }

    /** Gives the body's memory back, once the body is parsed. */
    public void endBody() {
      lease.giveBack(bodyBytes);
      bodyBytes = 0;
    }

    /** Takes memory for operands or results. */
    public void takeBytes(long count) {
      lease.take(count);
      handledBytes += count;
    }

    /**
     * Takes room in the queue and charges the client's budget, for the arithmetic and for handling
     * all bytes taken so far. Call it at most once. The limit on work is for the arithmetic alone,
     * which clients can predict; other limits bound the bytes.
     *
     * @return the seconds charged
     */
    public synchronized double takeWork(double arithmeticSeconds) {
      if (arithmeticSeconds > limits.workSeconds()) {
        throw Refusal.overLimit(
            String.format(
                Locale.ROOT, "the work is too much, about %.3f core-seconds", arithmeticSeconds),
            "workSeconds",
            limits.workSeconds());
      }
      double seconds = arithmeticSeconds + handlingSeconds();
      queue.add(client, seconds);
      try {
        budgets.charge(client, seconds);
      } catch (RuntimeException refusal) {
        queue.remove(client, seconds);
        throw refusal;
      }
      queued = true;
      workSeconds = seconds;
      return seconds;
    }

    /** Ends a job that gave no results, and gives back the budget that it did not spend. */
    public synchronized void stopWork(double spentSeconds) {
      if (queued) {
        budgets.refund(client, workSeconds, spentSeconds + handlingSeconds());
      }
      endWork();
    }

    /** Gives the room in the queue back. The budget stays spent. */
    public synchronized void endWork() {
      if (queued) {
        queued = false;
        queue.remove(client, workSeconds);
      }
    }

    /** Gives back all that is still held. Safe to repeat. */
    @Override
    public void close() {
      endWork();
      lease.close();
    }

    private double handlingSeconds() {
      return HANDLING_SECONDS_PER_BYTE * handledBytes;
    }
  }
}

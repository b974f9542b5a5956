package org.twinexp.http.tomcat;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import org.twinexp.http.settings.Timeouts;
import org.twinexp.http.wire.Refusal;
import org.twinexp.http.wire.Refusal.Reason;
import org.twinexp.http.wire.Reply;
import org.twinexp.http.wire.ReplyBody;

/**
 * Moves the bytes of one request and its reply without blocking, so that a slow or waiting client
 * holds no thread. Every method runs under the connection's lock.
 */
public final class Exchange implements ReadListener, WriteListener, AsyncListener {
  /**
   * Decides what a request means. It is called by one thread at a time, and refuses by throwing a
   * {@link Refusal}. Any other exception is logged, and answered with a 500.
   */
  public interface Handler {
    /** Takes what one read of the body gives, and returns the count, or -1 at its end. */
    int receive(InputStream source) throws IOException;

    /**
     * Starts to work on the whole body. The future may end on any thread, and may fail with a
     * refusal.
     */
    CompletableFuture<Reply> start();

    /** Ends the request, at whatever step it is. */
    void close();
  }

  /**
   * What all exchanges share.
   *
   * @param retryAfterSeconds suggests when to come back after a missed deadline
   * @param refusals counts each refusal
   */
  public record Services(
      Timeouts timeouts,
      Watchdog watchdog,
      LongSupplier retryAfterSeconds,
      Consumer<Reason> refusals) {}

  private enum Phase {
    RECEIVING,
    COMPUTING,
    SENDING,
    /**
     * A refusal has gone out before the body was all in. Closing now would reset the connection,
     * and many clients would never see the refusal, so the rest is discarded for a while.
     */
    LINGERING,
    CLOSED
  }

  /**
   * The socket's send buffer. A reader's progress shows only when much of it is free again, and
   * left alone it would grow to megabytes.
   */
  static final int SEND_BUFFER_BYTES = 128 * 1024;

  /** What a reader may have to take before its progress shows. Linux doubles the buffer. */
  private static final int UNSEEN_BYTES = 2 * SEND_BUFFER_BYTES;

  /**
   * A client that is sent away for this long does not keep its connection. It might come back just
   * as a crowded server closes the idle connection, and lose its request.
   */
  private static final long LONG_ABSENCE_SECONDS = 10;

  private static final long LINGER_SILENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** All threads may write to this at once, since nobody reads it. */
  private static final byte[] DISCARDED = new byte[16 * 1024];

  private final Services services;
  private final Timeouts timeouts;
  private final Connection connection;
  private final HttpServletResponse response;
  private final boolean hasToken;
  private final AsyncContext async;
  private final ServletInputStream input;
  private final ServletOutputStream output;

  private final Runnable inspection = this::inspect;
  private Phase phase = Phase.RECEIVING;
  private long deadline;
  private long lastHeard;
  private boolean bodyEnded;
  private @Nullable Handler handler;
  private @Nullable ReplyBody unsent;

  public Exchange(Services services, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    this.services = services;
    this.response = response;
    timeouts = services.timeouts();
    connection = (Connection) request.getServletConnection();
    hasToken = StringUtils.startsWithIgnoreCase(request.getHeader("Authorization"), "Bearer ");
    input = request.getInputStream();
    output = response.getOutputStream();
    async = request.startAsync();
  }

  /** Starts to receive. {@code opener} may throw a refusal. */
  public void begin(Supplier<Handler> opener) {
    services.watchdog().watch(inspection);
    async.setTimeout(0);
    async.addListener(this);
    enter(Phase.RECEIVING);
    bodyEnded = input.isFinished();
    input.setReadListener(this);
    try {
      handler = opener.get();
    } catch (RuntimeException e) {
      refuse(e);
    }
  }

  @Override
  public void onDataAvailable() throws IOException {
    while (phase != Phase.CLOSED && !input.isFinished() && input.isReady()) {
      lastHeard = System.nanoTime();
      if (handler == null) {
        input.read(DISCARDED);
        continue;
      }
      try {
        credit(handler.receive(input));
      } catch (Refusal e) {
        refuse(e);
      }
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // answer takes the failure too.
  public void onAllDataRead() {
    bodyEnded = true;
    if (phase == Phase.LINGERING) {
      complete();
    } else if (phase == Phase.RECEIVING && handler != null) {
      enter(Phase.COMPUTING);
      try {
        handler.start().whenCompleteAsync(this::answer, connection);
      } catch (RuntimeException e) {
        refuse(e);
      }
    }
  }

  private void answer(Reply reply, @Nullable Throwable failure) {
    if (phase != Phase.COMPUTING) {
      return;
    }
    if (failure != null) {
      refuse(
          failure instanceof CompletionException && failure.getCause() != null
              ? failure.getCause()
              : failure);
      return;
    }
    try {
      send(reply);
    } catch (RuntimeException e) {
      refuse(e);
    }
  }

  private void refuse(Throwable failure) {
    if (!(failure instanceof Refusal refusal)) {
      FailureLog.log(failure);
      refuse(new Refusal(Reason.INTERNAL, "the server failed; its log says where"));
      return;
    }
    services.refusals().accept(refusal.reason());
    release();
    if (refusal.retryAfterSeconds() > 0) {
      response.setHeader("Retry-After", Long.toString(refusal.retryAfterSeconds()));
    }
    if (refusal.reason() == Reason.TOKEN) {
      // RFC 6750, 3.1: a request that has not tried a token gets no error code.
      response.setHeader(
          "WWW-Authenticate", hasToken ? "Bearer error=\"invalid_token\"" : "Bearer");
    }
    if (!bodyEnded || refusal.retryAfterSeconds() >= LONG_ABSENCE_SECONDS) {
      response.setHeader("Connection", "close");
    }
    send(Reply.problem(refusal.reason().status, refusal.detail()));
  }

  private void send(Reply reply) {
    unsent = new ReplyBody(reply);
    enter(Phase.SENDING);
    connection.suspendWriteTimeout();
    response.setStatus(reply.status());
    response.setContentType(reply.mediaType());
    response.setContentLength(unsent.remainingBytes());
    output.setWriteListener(this);
  }

  @Override
  public void onWritePossible() throws IOException {
    while (phase == Phase.SENDING && output.isReady()) {
      if (unsent == null && bodyEnded) {
        complete();
      } else if (unsent == null) {
        enter(Phase.LINGERING);
      } else if (unsent.remainingBytes() != 0) {
        credit(unsent.writePiece(output));
      } else {
        // Tomcat would flush on completion, but blocking.
        output.flush();
        unsent = null;
      }
    }
  }

  /** Enforces the deadlines and notices a client that has left. Any thread may call this. */
  private void inspect() {
    connection.runIfIdle(this::enforce);
  }

  private void enforce() {
    long now = System.nanoTime();
    boolean late = now - deadline > 0;
    if (connection.isClosed()) {
      close();
    } else if (phase == Phase.RECEIVING && late) {
      refuse(new Refusal(Reason.SLOW_SENDER, "the body arrived too slowly"));
    } else if (phase == Phase.COMPUTING && late) {
      String detail =
          "the work was not done within the deadline of " + timeouts.work().toMillis() + " ms";
      refuse(new Refusal(Reason.DEADLINE, detail, services.retryAfterSeconds().getAsLong()));
    } else if (phase == Phase.COMPUTING && connection.hasClientLeft()) {
      refuse(new Refusal(Reason.CLIENT_LEFT, "the client closed its side of the connection"));
    } else if (phase == Phase.SENDING && late) {
      services.refusals().accept(Reason.SLOW_READER);
      drop();
    } else if (phase == Phase.LINGERING && (late || now - lastHeard > LINGER_SILENCE_NANOS)) {
      drop();
    }
  }

  private void enter(Phase next) {
    phase = next;
    lastHeard = System.nanoTime();
    deadline = lastHeard + (next == Phase.COMPUTING ? timeouts.work() : timeouts.stall()).toNanos();
  }

  /**
   * Bytes moved buy time at the minimum rate, but never more than one stall ahead. A reader also
   * keeps the time for the bytes that are written but may still be on their way.
   */
  private void credit(int bytes) {
    long now = System.nanoTime();
    long most = timeouts.stall().toNanos() + nanosFor(phase == Phase.SENDING ? UNSEEN_BYTES : 0);
    deadline = now + Math.min(deadline - now + nanosFor(Math.max(bytes, 0)), most);
  }

  private long nanosFor(int bytes) {
    return TimeUnit.SECONDS.toNanos(bytes) / timeouts.minBytesPerSecond().toBytes();
  }

  private void complete() {
    close();
    async.complete();
  }

  private void drop() {
    close();
    connection.drop();
  }

  private void close() {
    phase = Phase.CLOSED;
    unsent = null;
    connection.restoreWriteTimeout();
    release();
    services.watchdog().forget(inspection);
  }

  private void release() {
    if (handler != null) {
      handler.close();
      handler = null;
    }
  }

  /** Tomcat closes the connection after this. */
  @Override
  public void onError(Throwable failure) {
    if (phase != Phase.CLOSED && !(failure instanceof IOException)) {
      FailureLog.log(failure);
    }
    close();
  }

  @Override
  public void onError(AsyncEvent event) {
    complete();
  }

  /** Happens only when Tomcat stops before the exchange has ended. */
  @Override
  public void onTimeout(AsyncEvent event) {
    close();
    if (!response.isCommitted()) {
      response.setStatus(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
      response.setHeader("Retry-After", "1");
      async.complete();
    }
  }

  @Override
  public void onComplete(AsyncEvent event) {
    close();
  }

  @Override
  public void onStartAsync(AsyncEvent event) {}
}

package org.twinexp.http.wire;

/** A request that gets an error. The message goes to the client, so it never holds an operand. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why a request was refused. The names, in lower case, label the metric of refusals. */
  public enum Reason {
    INVALID(400),
    CLIENT_LEFT(400),
    TOKEN(401),
    ORIGIN(403),
    NOT_FOUND(404),
    METHOD(405),
    SLOW_SENDER(408),
    /** Only counted: by then the answer has begun, so its connection is dropped instead. */
    SLOW_READER(408),
    LIMIT(413),
    MEDIA_TYPE(415),
    BUDGET(429),
    INTERNAL(500),
    QUEUE(503),
    MEMORY(503),
    DEADLINE(503);

    public final int status;

    Reason(int status) {
      this.status = status;
    }
  }

  private final Reason reason;
  private final String detail;
  private final long retryAfterSeconds;

  public Refusal(Reason reason, String detail) {
    this(reason, detail, 0);
  }

  public Refusal(Reason reason, String detail, long retryAfterSeconds) {
    // No stack trace: under overload, refusing must be cheap.
    super(detail, null, false, false);
    this.reason = reason;
    this.detail = detail;
    this.retryAfterSeconds = retryAfterSeconds;
  }

  public static Refusal invalid(String detail) {
    return new Refusal(Reason.INVALID, detail);
  }

  /** Refuses what is over a limit, and names the limit as {@code /api/v1/info} does. */
  public static Refusal overLimit(String what, String limit, Object value) {
    return new Refusal(Reason.LIMIT, what + " (the limit " + limit + " is " + value + ")");
  }

  public Reason reason() {
    return reason;
  }

  public String detail() {
    return detail;
  }

  /** Returns when to try again, or 0 if trying again will not help. */
  public long retryAfterSeconds() {
    return retryAfterSeconds;
  }
}

package org.twinexp.engine.tables;

/**
 * What requests have asked of a base. The sums fade by half in an hour.
 *
 * @param lastCount the powers in the last request
 * @param directSeconds what the powers would have taken without a table
 * @param spentSeconds what they did take, by estimate
 */
record Demand(
    long requests,
    int lastCount,
    double powers,
    double directSeconds,
    double spentSeconds,
    long nanoTime) {
  private static final double HALF_LIFE_NANOS = 3600e9;

  static Demand none() {
    return new Demand(0, 1, 0, 0, 0, System.nanoTime());
  }

  /** Counts powers of the table's full length, so a shorter exponent is part of one. */
  static Demand of(Need need, double spentSeconds) {
    double powers = (double) need.count() * need.length() / need.key().length();
    return new Demand(
        1, need.count(), powers, need.directSeconds(), spentSeconds, System.nanoTime());
  }

  Demand plus(Demand later) {
    double left = Math.pow(0.5, (later.nanoTime - nanoTime) / HALF_LIFE_NANOS);
    return new Demand(
        requests + later.requests,
        later.requests > 0 ? later.lastCount : lastCount,
        left * powers + later.powers,
        left * directSeconds + later.directSeconds,
        left * spentSeconds + later.spentSeconds,
        later.nanoTime);
  }
}

package org.twinexp.lanes;

/**
 * Expected numbers of {@link Lanes} operations. One operation serves all lanes.
 *
 * @param moves gathers and scatters
 * @param scanned registers read by selects
 * @param lookedUp entries read by lookups
 * @param conversions loads and reads
 */
public record Cost(
    double multiplications,
    double squarings,
    double moves,
    double scanned,
    double lookedUp,
    double conversions) {

  public static Cost ofMultiplications(double count) {
    return new Cost(count, 0, 0, 0, 0, 0);
  }

  public static Cost ofSquarings(double count) {
    return new Cost(0, count, 0, 0, 0, 0);
  }

  public static Cost ofMoves(double count) {
    return new Cost(0, 0, count, 0, 0, 0);
  }

  public static Cost ofScanned(double count) {
    return new Cost(0, 0, 0, count, 0, 0);
  }

  public static Cost ofLookedUp(double count) {
    return new Cost(0, 0, 0, 0, count, 0);
  }

  public static Cost ofConversions(double count) {
    return new Cost(0, 0, 0, 0, 0, count);
  }

  public Cost plus(Cost other) {
    return new Cost(
        multiplications + other.multiplications,
        squarings + other.squarings,
        moves + other.moves,
        scanned + other.scanned,
        lookedUp + other.lookedUp,
        conversions + other.conversions);
  }

  public Cost times(double factor) {
    return new Cost(
        multiplications * factor,
        squarings * factor,
        moves * factor,
        scanned * factor,
        lookedUp * factor,
        conversions * factor);
  }

  /** Counts multiplications as the papers do, squarings included. */
  public double products() {
    return multiplications + squarings;
  }
}

package org.twinexp.lanes;

/**
 * What a back end takes under one modulus and secrecy.
 *
 * @param entryBytes the size of a table entry; a register is {@code width} times as large
 * @param multiply the seconds for one multiplication of all lanes; the others likewise, for the
 *     operations that {@link Cost} counts
 * @param open the seconds for opening and closing lanes
 */
public record Prices(
    int width,
    int entryBytes,
    double multiply,
    double square,
    double move,
    double scan,
    double lookUp,
    double convert,
    double open) {

  public double seconds(Cost cost) {
    return cost.multiplications() * multiply
        + cost.squarings() * square
        + cost.moves() * move
        + cost.scanned() * scan
        + cost.lookedUp() * lookUp
        + cost.conversions() * convert;
  }
}

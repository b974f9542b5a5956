package org.twinexp.engine.tables;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.twinexp.algorithm.Batches;
import org.twinexp.lanes.Secrecy;

/**
 * Names a table.
 *
 * @param base as the request gave it, even where the table is that of its inverse
 */
public record TableKey(BigInteger modulus, BigInteger base, Name name) {
  private static final long SALT = new SecureRandom().nextLong();

  /**
   * Stands for a key until its base has a claim, so that a base that comes once is not kept.
   *
   * @param digest a salted hash of the modulus and a visible base. A collision only miscounts
   *     demand.
   * @param inverse whether the table is that of the base's inverse, for negative exponents
   * @param length the longest exponent that it covers: 4, 5, 6 or 7 times a power of two
   * @param secrecy that of the requests that it is designed for
   */
  record Name(long digest, boolean inverse, int length, Secrecy secrecy) {}

  /** Names the shortest table that covers exponents of the given length. */
  public static TableKey covering(
      BigInteger modulus, BigInteger base, boolean inverse, int length, Secrecy secrecy) {
    long digest = secrecy.hidesBases() ? 0 : digest(modulus, base);
    return new TableKey(modulus, base, new Name(digest, inverse, roundUp(length), secrecy));
  }

  boolean inverse() {
    return name.inverse();
  }

  int length() {
    return name.length();
  }

  Secrecy secrecy() {
    return name.secrecy();
  }

  /** Returns what the table holds the powers of. The base must be visible. */
  BigInteger baseOrInverseVarTime() {
    return inverse() ? base.modInverse(modulus) : base;
  }

  /**
   * Names this table and those that could serve in its place: longer ones, as far as any base can
   * be named, and those for secret exponents, which serve visible ones too.
   */
  Stream<TableKey> andSubstitutes() {
    int longest = Math.max(length(), KnownBase.MAX_EXPONENT_BITS);
    return Stream.of(secrecy(), Secrecy.EXPONENT)
        .distinct()
        .flatMap(
            secrecy ->
                IntStream.iterate(length(), l -> l <= longest, l -> roundUp(l + 1))
                    .mapToObj(
                        l ->
                            new TableKey(
                                modulus, base, new Name(name.digest(), inverse(), l, secrecy))));
  }

  /** Quicker than hashing the numbers again, and no client can aim at a bucket. */
  @Override
  public int hashCode() {
    return name.hashCode();
  }

  /** Leaves the base out, so that no log can hold it. */
  @Override
  public String toString() {
    return "TableKey";
  }

  private static int roundUp(int length) {
    int step = Math.max(Batches.LENGTH_STEP, Integer.highestOneBit(length) / 4);
    return (length + step - 1) / step * step;
  }

  private static long digest(BigInteger modulus, BigInteger base) {
    try {
      MessageDigest hash = MessageDigest.getInstance("SHA-256");
      hash.update(ByteBuffer.allocate(12).putLong(SALT).putInt(modulus.bitLength()).array());
      hash.update(modulus.toByteArray());
      return ByteBuffer.wrap(hash.digest(base.toByteArray())).getLong();
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java has SHA-256", e);
    }
  }
}

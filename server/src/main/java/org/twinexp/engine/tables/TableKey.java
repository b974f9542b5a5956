package org.twinexp.engine.tables;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.twinexp.algorithm.Batches;

/**
 * Names a table.
 *
 * @param base as the request gave it, even where the table is that of its inverse
 */
public record TableKey(BigInteger modulus, BigInteger base, Name name) {
  private static final long SALT = new SecureRandom().nextLong();

  /**
   * Stands for a key where its base must not be kept, since that may be a share of a secret.
   *
   * @param digest a salted hash of the modulus and the base. A collision only miscounts demand.
   * @param inverse whether the table is that of the base's inverse, for negative exponents
   * @param length the longest exponent that it covers: 4, 5, 6 or 7 times a power of two
   */
  record Name(long digest, boolean inverse, int length) {}

  /** Names the shortest table that covers exponents of the given length. */
  public static TableKey covering(
      BigInteger modulus, BigInteger base, boolean inverse, int length) {
    return new TableKey(modulus, base, new Name(digest(modulus, base), inverse, roundUp(length)));
  }

  boolean inverse() {
    return name.inverse();
  }

  int length() {
    return name.length();
  }

  /** Names this table and the longer ones of the same base, as far as any base can be named. */
  Stream<TableKey> andLonger() {
    return IntStream.iterate(
            length(),
            l -> l <= Math.max(length(), KnownBase.MAX_EXPONENT_BITS),
            l -> roundUp(l + 1))
        .mapToObj(l -> new TableKey(modulus, base, new Name(name.digest(), inverse(), l)));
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

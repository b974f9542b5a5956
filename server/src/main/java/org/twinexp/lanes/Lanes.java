package org.twinexp.lanes;

import java.math.BigInteger;
import java.util.List;

/**
 * Arithmetic under one modulus on {@link #width} residues side by side.
 *
 * <p>An instance belongs to one thread. It may queue operations: their effect shows in {@link
 * #read}, and to other instances after {@link #flush}. An array of indices has one element for each
 * lane, and may be reused as soon as the call returns.
 *
 * <p>Unless the secrecy is {@link Secrecy#NONE}, no branch or address depends on a residue. Only
 * the methods named {@code VarTime} let one depend on an index.
 */
public interface Lanes extends AutoCloseable {
  /** The lookups in one {@link #lookUp}. Every width divides it. */
  int LOOKUPS = 16;

  /** The most entries that {@link #lookUp} chooses among. */
  int MAX_SLICED_ENTRIES = 256;

  /** Tells, by its sign and length alone, whether a value can be loaded as it is. */
  static boolean fits(BigInteger value, BigInteger modulus) {
    return value.signum() >= 0 && value.bitLength() <= modulus.bitLength();
  }

  int width();

  Secrecy secrecy();

  /** Makes registers that last until {@link #close}. Each must be written before it is read. */
  Bank newBank(int size);

  default Register newRegister() {
    return newBank(1).get(0);
  }

  /** Makes a table that lasts until {@link #close}. An entry must be written before it is read. */
  Table newTable(int size);

  /**
   * Puts integers in the first lanes, and 1 in the others. A secret must {@link #fits fit}, since
   * any other value is reduced in variable time.
   */
  void load(Register target, List<BigInteger> values);

  /** Returns the least non-negative residues of the first {@code count} lanes. */
  List<BigInteger> read(Register source, int count);

  void setOne(Register target);

  void copy(Register target, Register source);

  /** Sets the target, which may be one of the factors, to their product. */
  void multiply(Register target, Register left, Register right);

  void square(Register target, int times);

  /**
   * Gives lane j its own lane of register {@code first + digits[j]}, reading all {@code count}
   * registers from {@code first} on. The target is not one of them.
   */
  void select(Register target, Bank bank, int first, int count, int[] digits);

  /**
   * Copies {@code count} entries to another table, in the form that {@link #lookUp} reads and
   * nothing else does. The count is a multiple of {@link #LOOKUPS}.
   */
  void slice(Table target, int first, Table source, int sourceFirst, int count);

  /**
   * Looks {@link #LOOKUPS} digits up among entries that one {@link #slice} has written, reading all
   * of them. The results fill the lanes of the registers from {@code firstTarget} on, in order.
   */
  void lookUp(Bank targets, int firstTarget, Table table, int first, int count, int[] digits);

  /** Gives lane j entry {@code indices[j]}. */
  void gatherVarTime(Register target, Table table, int[] indices);

  /** Gives lane j entry {@code indices[j]} of its own table. No write to one may be queued. */
  void gatherVarTime(Register target, List<Table> tables, int[] indices);

  /** Stores lane j as entry {@code indices[j]}, unless that is {@link Table#NOWHERE}. */
  void scatterVarTime(Table table, int[] indices, Register source);

  /** Carries out whatever is queued. */
  void flush();

  /** Drops whatever is queued, and frees the registers and tables that were made here. */
  @Override
  void close();
}

package org.twinexp.backend;

import java.math.BigInteger;
import java.util.List;
import org.twinexp.backend.NativeArray.Slot;
import org.twinexp.lanes.Bank;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/**
 * One lane on GMP's {@code mpn} functions.
 *
 * <p>For an odd modulus of n limbs, R is 2^(64n) and a register holds any value below R. An even
 * modulus has no Montgomery form: R is 1, and products are reduced by division.
 */
final class GmpLanes extends NativeLanes {
  private final Mpn mpn;
  private final Runnable checkpoint;
  private final long limbs;
  private final boolean odd;
  private final long inverse;
  private final Slot product;
  private final Slot scratch;
  private int productsSinceCheckpoint;

  GmpLanes(Mpn mpn, BigInteger modulus, Secrecy secrecy, Runnable checkpoint) {
    super(
        modulus,
        secrecy,
        layout(modulus),
        modulus.testBit(0) ? layout(modulus).limbs() * Long.SIZE : 0);
    this.mpn = mpn;
    this.checkpoint = checkpoint;
    this.limbs = layout(modulus).limbs();
    this.odd = modulus.testBit(0);
    this.inverse = negatedInverse(modulus);
    this.product = newBank(2).get(0);
    long scratchLimbs =
        Math.max(
            mpn.__gmpn_sec_div_r_itch(2 * limbs, limbs),
            Math.max(mpn.__gmpn_sec_mul_itch(limbs, limbs), mpn.__gmpn_sec_sqr_itch(limbs)));
    this.scratch = allocate(1, Math.toIntExact(scratchLimbs * Long.BYTES)).get(0);
  }

  static Layout layout(BigInteger modulus) {
    return layout(modulus.bitLength());
  }

  static Layout layout(int bits) {
    int limbs = (bits + Long.SIZE - 1) / Long.SIZE;
    return new Layout(1, Long.SIZE, limbs, limbs);
  }

  @Override
  public void copy(Register target, Register source) {
    slot(target).copyFrom(slot(source));
  }

  @Override
  public void multiply(Register target, Register left, Register right) {
    long a = slot(left).address();
    long b = slot(right).address();
    if (secrecy().hidesResidues()) {
      mpn.__gmpn_sec_mul(product.address(), a, limbs, b, limbs, scratch.address());
    } else {
      mpn.__gmpn_mul_n(product.address(), a, b, limbs);
    }
    reduceProduct(slot(target));
  }

  @Override
  public void square(Register target, int times) {
    Slot value = slot(target);
    for (int i = 0; i < times; i++) {
      if (secrecy().hidesResidues()) {
        mpn.__gmpn_sec_sqr(product.address(), value.address(), limbs, scratch.address());
      } else {
        mpn.__gmpn_sqr(product.address(), value.address(), limbs);
      }
      reduceProduct(value);
    }
  }

  @Override
  public void select(Register target, Bank bank, int first, int count, int[] digits) {
    long choices = registers(bank).range(first, count);
    mpn.__gmpn_sec_tabselect(slot(target).address(), choices, limbs, count, digits[0]);
  }

  /** With one lane, the entries stay as they are. */
  @Override
  public void slice(Table target, int first, Table source, int sourceFirst, int count) {
    for (int i = 0; i < count; i++) {
      copy(entries(target).get(first + i), entries(source).get(sourceFirst + i));
    }
  }

  @Override
  public void lookUp(
      Bank targets, int firstTarget, Table table, int first, int count, int[] digits) {
    long choices = sliced(table, first, count);
    for (int i = 0; i < LOOKUPS; i++) {
      long target = slot(targets.get(firstTarget + i)).address();
      mpn.__gmpn_sec_tabselect(target, choices, limbs, count, digits[i]);
    }
  }

  @Override
  public void gatherVarTime(Register target, Table table, int[] indices) {
    copy(target, entries(table).get(indices[0]));
  }

  @Override
  public void gatherVarTime(Register target, List<Table> tables, int[] indices) {
    gatherVarTime(target, tables.get(0), indices);
  }

  @Override
  public void scatterVarTime(Table table, int[] indices, Register source) {
    if (indices[0] != Table.NOWHERE) {
      copy(entries(table).get(indices[0]), source);
    }
  }

  @Override
  public void flush() {
    // Nothing is ever queued.
  }

  private void reduceProduct(Slot target) {
    long modulus = modulusLimbs.address();
    if (odd) {
      long result = target.address();
      long carry = mpn.__gmpn_redc_1(result, product.address(), modulus, limbs, inverse);
      if (secrecy().hidesResidues() || carry != 0) {
        mpn.__gmpn_cnd_sub_n(carry, result, result, modulus, limbs);
      }
    } else {
      mpn.__gmpn_sec_div_r(product.address(), 2 * limbs, modulus, limbs, scratch.address());
      target.copyFrom(product);
    }
    if (++productsSinceCheckpoint == CHECKPOINT_INTERVAL) {
      productsSinceCheckpoint = 0;
      checkpoint.run();
    }
  }
}

package org.twinexp.backend;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.twinexp.backend.NativeArray.Slot;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/**
 * What all back ends share: native memory, and the way into and out of Montgomery form.
 *
 * <p>A subclass's {@code multiply} divides by its constant R, and a residue x is held as xR.
 */
abstract class NativeLanes implements Lanes {
  /** The multiplications between two checkpoints. */
  static final int CHECKPOINT_INTERVAL = 256;

  private final List<NativeArray> owned = new ArrayList<>();
  private final BigInteger modulus;
  private final Secrecy secrecy;
  private final Layout layout;

  /** The modulus itself, in every lane. */
  final Slot modulusLimbs;

  private final Slot plainOne;
  private final Slot radix;
  private final Slot radixSquared;
  private final Slot converted;
  private boolean closed;

  NativeLanes(BigInteger modulus, Secrecy secrecy, Layout layout, int radixBits) {
    this.modulus = modulus;
    this.secrecy = secrecy;
    this.layout = layout;
    NativeArray constants = allocate(5, layout.registerBytes());
    BigInteger r = BigInteger.ONE.shiftLeft(radixBits).mod(modulus);
    this.modulusLimbs = layout.fill(constants.get(0), modulus);
    this.plainOne = layout.fill(constants.get(1), BigInteger.ONE);
    this.radix = layout.fill(constants.get(2), r);
    this.radixSquared = layout.fill(constants.get(3), r.multiply(r).mod(modulus));
    this.converted = constants.get(4);
  }

  /** Estimates Java's work for new lanes: memory, constants in each lane, and a long division. */
  static double openingSeconds(BigInteger modulus, int width) {
    double words = (double) modulus.bitLength() / Long.SIZE;
    return 1e-9 * (5000 + 40 * words * width + 10 * words * words);
  }

  /** Returns -1/m mod 2^64 for an odd m, by Newton's iteration: 3 bits, doubled five times. */
  static long negatedInverse(BigInteger modulus) {
    long low = modulus.longValue();
    long inverse = low;
    for (int i = 0; i < 5; i++) {
      inverse *= 2 - low * inverse;
    }
    return -inverse;
  }

  @Override
  public final int width() {
    return layout.width();
  }

  @Override
  public final Secrecy secrecy() {
    return secrecy;
  }

  @Override
  public final NativeArray newBank(int size) {
    return allocate(size, layout.registerBytes());
  }

  @Override
  public final NativeArray newTable(int size) {
    return allocate(size, layout.entryBytes());
  }

  @Override
  public final void load(Register target, List<BigInteger> values) {
    if (values.size() > width()) {
      throw new IllegalArgumentException("more values than lanes");
    }
    flush();
    for (int lane = 0; lane < width(); lane++) {
      BigInteger value = lane < values.size() ? values.get(lane) : BigInteger.ONE;
      layout.write(slot(target), lane, Lanes.fits(value, modulus) ? value : value.mod(modulus));
    }
    multiply(target, target, radixSquared);
  }

  @Override
  public final List<BigInteger> read(Register source, int count) {
    multiply(converted, source, plainOne);
    flush();
    List<BigInteger> values = new ArrayList<>(count);
    for (int lane = 0; lane < count; lane++) {
      values.add(layout.read(converted, lane, modulusLimbs));
    }
    return values;
  }

  @Override
  public final void setOne(Register target) {
    copy(target, radix);
  }

  @Override
  public final void close() {
    closed = true;
    owned.forEach(NativeArray::close);
  }

  final NativeArray allocate(int size, int slotBytes) {
    if (closed) {
      throw new IllegalStateException("the lanes have been freed");
    }
    NativeArray array = new NativeArray(size, slotBytes);
    owned.add(array);
    return array;
  }

  final Slot slot(Register register) {
    Slot slot = (Slot) register;
    NativeArray.of(slot.array(), layout.registerBytes());
    return slot;
  }

  final NativeArray registers(Object bank) {
    return NativeArray.of(bank, layout.registerBytes());
  }

  final NativeArray entries(Object table) {
    return NativeArray.of(table, layout.entryBytes());
  }

  /** Returns the address of entries that are, or will be, sliced. */
  final long sliced(Table table, int first, int count) {
    if (count < LOOKUPS || count > MAX_SLICED_ENTRIES || count % LOOKUPS != 0) {
      throw new IllegalArgumentException("so many entries cannot be sliced");
    }
    return entries(table).range(first, count);
  }
}

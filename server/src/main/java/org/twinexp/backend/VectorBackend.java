package org.twinexp.backend;

import java.math.BigInteger;
import org.twinexp.lanes.Backend;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Prices;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/** A vector kernel, for odd moduli of up to a little over 16,384 bits. Always constant-time. */
final class VectorBackend implements Backend {
  // These two are mostly Java's work and cache misses, which a starting server cannot measure.
  // They are estimates for one lane at the calibration's size.
  private static final double MOVE_SECONDS = 0.04e-6;
  private static final double CONVERSION_SECONDS = 1e-6;

  private final InstructionSet set;
  private final Kernel kernel;
  private final double multiply;
  private final double square;
  private final double scan;
  private final double lookUp;

  /** Tests and measures a kernel. */
  VectorBackend(InstructionSet set, Kernel kernel) throws UnavailableException {
    this.set = set;
    this.kernel = kernel;
    SelfTest.run(this);
    this.multiply = Calibration.multiplication(this);
    this.square = Calibration.squaring(this);
    this.scan = Calibration.scannedRegister(this);
    this.lookUp = Calibration.lookedUpEntry(this);
  }

  static VectorBackend load(InstructionSet set) throws UnavailableException {
    return new VectorBackend(set, Kernel.packed(set));
  }

  InstructionSet instructionSet() {
    return set;
  }

  @Override
  public String name() {
    return set.backend();
  }

  @Override
  public String toString() {
    return name() + " (" + set.title() + ")";
  }

  @Override
  public boolean serves(BigInteger modulus) {
    return modulus.testBit(0) && modulus.bitLength() <= kernel.maxModulusBits();
  }

  @Override
  public Prices prices(BigInteger modulus, Secrecy secrecy) {
    Layout layout = kernel.layout(modulus.bitLength());
    double calibrated = kernel.layout(Calibration.MODULUS.bitLength()).limbs();
    double linear = (layout.limbs() + set.overheadLimbs()) / (calibrated + set.overheadLimbs());
    double quadratic = linear * linear;
    return new Prices(
        layout.width(),
        layout.entryBytes(),
        quadratic * multiply,
        quadratic * square,
        linear * layout.width() * MOVE_SECONDS,
        linear * scan,
        linear * lookUp,
        linear * layout.width() * CONVERSION_SECONDS + quadratic * multiply,
        NativeLanes.openingSeconds(modulus, layout.width()));
  }

  @Override
  public Lanes open(BigInteger modulus, Secrecy secrecy, Runnable checkpoint) {
    if (!serves(modulus)) {
      throw new IllegalArgumentException("the modulus is even or too long for the kernel");
    }
    return new VectorLanes(
        kernel, kernel.layout(modulus.bitLength()), modulus, secrecy, checkpoint);
  }

  @Override
  public Table newTable(BigInteger modulus, int size) {
    return new NativeArray(size, kernel.layout(modulus.bitLength()).entryBytes());
  }
}

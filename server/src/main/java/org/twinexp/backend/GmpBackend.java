package org.twinexp.backend;

import com.squareup.jnagmp.Gmp;
import com.sun.jna.Native;
import java.math.BigInteger;
import java.util.Optional;
import org.twinexp.lanes.GeneralBackend;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Prices;
import org.twinexp.lanes.Table;
import org.twinexp.lanes.Timing;

/**
 * GMP, through jna-gmp: any modulus, on any processor.
 *
 * <p>Operands are always plain {@code BigInteger}s. jna-gmp's {@code GmpInteger} can be freed by
 * the garbage collector in the middle of a call, which gives wrong results.
 */
public final class GmpBackend implements GeneralBackend {
  /** The three JNA calls of a multiplication take as long as this many limb products. */
  private static final double CALLS = 700;

  /** A step of {@code BigInteger}'s division takes as long as this many of GMP's limb products. */
  private static final double JAVA_DIVISION = 14;

  private final Mpn mpn = new Mpn();

  /** The seconds for one product of two limbs: on lanes, and within GMP's own power. */
  private final double limbProduct;

  private final double limbProductInPower;

  private GmpBackend() throws UnavailableException {
    SelfTest.run(this);
    BigInteger modulus = Calibration.MODULUS;
    double limbs = GmpLanes.layout(modulus).limbs();
    this.limbProduct = Calibration.multiplication(this) / (2 * limbs * limbs + CALLS);
    this.limbProductInPower =
        Calibration.shortPower(this) / limbProductsInPower(modulus, Calibration.SHORT_BITS);
  }

  /** Loads GMP and runs the self-test. */
  public static GmpBackend load() throws UnavailableException {
    try {
      if (Native.POINTER_SIZE != Long.BYTES || Native.LONG_SIZE != Long.BYTES) {
        throw new UnavailableException("the server needs a 64-bit Linux or macOS");
      }
      return new GmpBackend();
    } catch (LinkageError e) {
      throw new UnavailableException(
          "GMP does not load. Install GMP 6 (apt install libgmp10, apk add gmp or brew install gmp),"
              + " and let jna.tmpdir name a folder that can be written to and executed from",
          e);
    }
  }

  @Override
  public String name() {
    return "gmp";
  }

  @Override
  public String toString() {
    return name() + " (GMP " + GmpLibrary.version() + ")";
  }

  /** Schoolbook counts. Variable time allows Karatsuba, which saves a quarter of a product. */
  @Override
  public Prices prices(BigInteger modulus, Timing timing) {
    Layout layout = GmpLanes.layout(modulus);
    double n = layout.limbs();
    double reduce = (modulus.testBit(0) ? 1 : 2.5) * n * n + CALLS;
    double multiply = (timing == Timing.CONSTANT ? 1 : 0.75) * n * n + reduce;
    return new Prices(
        layout.width(),
        layout.entryBytes(),
        limbProduct * multiply,
        limbProduct * (0.55 * n * n + reduce),
        limbProduct * (2 * n + 30),
        limbProduct * 1.5 * n,
        limbProduct * (multiply + 30 * n),
        NativeLanes.openingSeconds(modulus, 1));
  }

  @Override
  public Lanes open(BigInteger modulus, Timing timing, Runnable checkpoint) {
    return new GmpLanes(mpn, modulus, timing, checkpoint);
  }

  @Override
  public Table newTable(BigInteger modulus, int size) {
    return new NativeArray(size, GmpLanes.layout(modulus).entryBytes());
  }

  @Override
  public BigInteger power(BigInteger base, BigInteger exponent, BigInteger modulus) {
    BigInteger reduced = base.mod(modulus);
    // mpz_powm_sec is specified for positive operands only.
    if (exponent.signum() == 0) {
      return BigInteger.ONE.mod(modulus);
    }
    return reduced.signum() == 0 ? reduced : Gmp.modPowSecure(reduced, exponent, modulus);
  }

  @Override
  public double powerSeconds(BigInteger modulus, int exponentLength) {
    return limbProductInPower * limbProductsInPower(modulus, exponentLength);
  }

  /**
   * A bit takes a squaring, a sixth of a multiplication and some linear work. A table comes first.
   */
  private static double limbProductsInPower(BigInteger modulus, int exponentLength) {
    double n = GmpLanes.layout(modulus).limbs();
    return (exponentLength + Math.sqrt(exponentLength)) * (1.88 * n * n + 10 * n + 20) + 5 * CALLS;
  }

  @Override
  public double reductionSeconds(BigInteger value, BigInteger modulus) {
    double excess = (double) (value.bitLength() - modulus.bitLength()) / Long.SIZE;
    double n = (double) modulus.bitLength() / Long.SIZE;
    return limbProduct * JAVA_DIVISION * Math.max(0, excess) * (n + 5);
  }

  /** Lehmer's algorithm takes a few dozen quotients for each limb, and then updates all limbs. */
  @Override
  public double inverseSeconds(BigInteger modulus) {
    double n = GmpLanes.layout(modulus).limbs();
    return limbProduct * (6 * n * n + 500 * n + 5 * CALLS);
  }

  @Override
  public Optional<BigInteger> inverseVarTime(BigInteger value, BigInteger modulus) {
    if (modulus.equals(BigInteger.ONE)) {
      return Optional.of(BigInteger.ZERO);
    }
    try {
      return Optional.of(Gmp.modInverse(value.mod(modulus), modulus));
    } catch (ArithmeticException noInverse) {
      return Optional.empty();
    }
  }
}

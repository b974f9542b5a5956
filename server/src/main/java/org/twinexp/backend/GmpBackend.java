package org.twinexp.backend;

import com.squareup.jnagmp.Gmp;
import com.sun.jna.Native;
import java.math.BigInteger;
import java.util.Optional;
import org.twinexp.backend.NativeArray.Slot;
import org.twinexp.lanes.GeneralBackend;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Prices;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/**
 * GMP, through jna-gmp: any modulus, on any processor.
 *
 * <p>Operands are always plain {@code BigInteger}s. jna-gmp's {@code GmpInteger} can be freed by
 * the garbage collector in the middle of a call, which gives wrong results.
 */
public final class GmpBackend implements GeneralBackend {
  /** The three JNA calls of a multiplication take as long as this many limb products. */
  private static final double CALLS = 700;

  /** A step of the constant-time division takes as long as this many limb products. */
  private static final double DIVISION = 2;

  private final Mpn mpn = new Mpn();

  /** The seconds for one product of two limbs: on lanes, and within GMP's own power. */
  private final double limbProduct;

  private final double limbProductInPower;

  /** The seconds for one limb of one entry that a select reads. */
  private final double scannedLimb;

  private GmpBackend() throws UnavailableException {
    SelfTest.run(this);
    BigInteger modulus = Calibration.MODULUS;
    double limbs = GmpLanes.layout(modulus).limbs();
    this.limbProduct = Calibration.multiplication(this) / (2 * limbs * limbs + CALLS);
    this.limbProductInPower =
        Calibration.shortPower(this) / limbProductsInPower(modulus, Calibration.SHORT_BITS);
    this.scannedLimb = Calibration.scannedRegister(this) / limbs;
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
  public Prices prices(BigInteger modulus, Secrecy secrecy) {
    Layout layout = GmpLanes.layout(modulus);
    double n = layout.limbs();
    double reduce = (modulus.testBit(0) ? 1 : 2.5) * n * n + CALLS;
    double multiply = (secrecy.hidesResidues() ? 1 : 0.75) * n * n + reduce;
    return new Prices(
        layout.width(),
        layout.entryBytes(),
        limbProduct * multiply,
        limbProduct * (0.55 * n * n + reduce),
        limbProduct * (2 * n + 30),
        scannedLimb * n,
        scannedLimb * n * Lanes.LOOKUPS,
        limbProduct * (multiply + 30 * n),
        NativeLanes.openingSeconds(modulus, 1));
  }

  @Override
  public Lanes open(BigInteger modulus, Secrecy secrecy, Runnable checkpoint) {
    return new GmpLanes(mpn, modulus, secrecy, checkpoint);
  }

  @Override
  public Table newTable(BigInteger modulus, int size) {
    return new NativeArray(size, GmpLanes.layout(modulus).entryBytes());
  }

  @Override
  public BigInteger power(BigInteger base, BigInteger exponent, BigInteger modulus) {

    // mpz_powm_sec is specified for positive operands only.
    if (exponent.signum() == 0) {
      return BigInteger.ONE.mod(modulus);
    }
    return base.signum() == 0 ? base : Gmp.modPowSecure(base, exponent, modulus);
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
  public BigInteger reduce(BigInteger value, BigInteger modulus) {
    Layout remainder = GmpLanes.layout(modulus);
    Layout dividend = GmpLanes.layout(Math.max(value.abs().bitLength(), modulus.bitLength()));
    int limbs = remainder.limbs();
    long scratchLimbs = mpn.__gmpn_sec_div_r_itch(dividend.limbs(), limbs);
    try (NativeArray numbers = new NativeArray(2, dividend.entryBytes());
        NativeArray scratch = new NativeArray(1, Math.toIntExact(scratchLimbs * Long.BYTES))) {
      Slot x = dividend.fill(numbers.get(0), value.abs());
      Slot m = remainder.fill(numbers.get(1), modulus);
      mpn.__gmpn_sec_div_r(x.address(), dividend.limbs(), m.address(), limbs, scratch.start());
      if (value.signum() < 0) {
        mpn.__gmpn_cnd_sub_n(1, x.address(), m.address(), x.address(), limbs);
      }
      return remainder.read(x, 0, m);
    }
  }

  @Override
  public double reductionSeconds(BigInteger value, BigInteger modulus) {
    double limbs = GmpLanes.layout(value.abs().bitLength()).limbs();
    double n = GmpLanes.layout(modulus).limbs();
    return limbProduct
        * (DIVISION * Math.max(0, limbs - n) * (n + 15) + 30 * (limbs + n) + 5 * CALLS);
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

  @Override
  public BigInteger gcdVarTime(BigInteger value, BigInteger modulus) {
    return Gmp.gcd(value, modulus);
  }
}

package org.twinexp.bench;

import java.math.BigInteger;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.twinexp.backend.RealBackend;
import org.twinexp.engine.Engine;
import org.twinexp.engine.Job;
import org.twinexp.lanes.Secrecy;

/** The powers of a verifiable shuffle (Haenni et al., Table 3), on one thread, from no tables. */
@State(Scope.Benchmark)
public class ShuffleBenchmark {
  static final int N = 1000;
  static final String LONG = "2048/2047";
  static final String SHORT = "2048/112";

  /** A step of the protocol, with the long and short powers that it takes one by one. */
  record Step(String name, int longPowers, int shortPowers) {}

  static final List<Step> STEPS =
      List.of(
          new Step("shuffle", 2 * N, 0),
          new Step("proof", 3 * N + (4 * N + 4) + N + 1, 0),
          new Step("verification", (N + 7) + 3 * N + (N + 4), N + 3 * N));

  @Param("GMP")
  public RealBackend backend;

  private Workload longWork;
  private Workload shortWork;
  private Engine engine;

  @Setup
  public void setUp() {
    longWork = Workload.of(LONG, 4 * N + 4);
    shortWork = Workload.of(SHORT, N);
    engine = Workload.engine(backend, 0);
  }

  @TearDown
  public void tearDown() {
    engine.close();
  }

  @Benchmark
  public List<?> shuffle() {
    return run(fixedBase(0, N), fixedBase(1, N));
  }

  @Benchmark
  public List<?> proof() {
    Job product = product(longWork);
    return run(
        product, product, product, fixedBase(0, 4 * N + 4), fixedBase(2, N), fixedBase(1, 1));
  }

  @Benchmark
  public List<?> verification() {
    Job longProduct = product(longWork);
    Job shortProduct = product(shortWork);
    return run(
        batch(longWork.first(N + 7)),
        longProduct,
        longProduct,
        longProduct,
        fixedBase(0, N + 4),
        batch(shortWork),
        shortProduct,
        shortProduct,
        shortProduct);
  }

  private Job batch(Workload work) {
    return engine.batch(work.modulus(), work.bases(), work.exponents(), Secrecy.NONE);
  }

  private Job product(Workload work) {
    return engine.product(
        work.modulus(), work.first(N).bases(), work.first(N).exponents(), Secrecy.NONE);
  }

  private Job fixedBase(int which, int count) {
    BigInteger base = longWork.bases().get(which);
    return engine.fixedBase(
        longWork.modulus(), base, longWork.first(count).exponents(), Secrecy.NONE);
  }

  private static List<?> run(Job... jobs) {
    return List.of(jobs).stream().map(job -> job.start().join()).toList();
  }
}

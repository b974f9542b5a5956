package org.twinexp.bench;

import java.math.BigInteger;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;
import org.twinexp.algorithm.Batches;
import org.twinexp.algorithm.Comb;
import org.twinexp.algorithm.SubsetProduct;
import org.twinexp.algorithm.Tables;
import org.twinexp.backend.RealBackend;
import org.twinexp.engine.Engine;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Prices;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/** The grid of Table 7 in Haenni et al., on one thread. Tables are built within the time. */
@State(Scope.Benchmark)
public class GridBenchmark {
  @Param("GMP")
  public RealBackend backend;

  @Param("3072/3071")
  public String size;

  @Param("256")
  public int count;

  private Workload work;
  private Engine engine;
  private Prices prices;
  private int next;

  @Setup
  public void setUp() {
    work = Workload.of(size, count);
    engine = Workload.engine(backend, 0);
    prices = backend.get().prices(work.modulus(), Secrecy.NONE);
  }

  @TearDown
  public void tearDown() {
    engine.close();
  }

  /** One power, where the others compute all. */
  @Benchmark
  public BigInteger mpzPowm() {
    return work.mpzPowm(next++ % count);
  }

  @Benchmark
  public List<BigInteger> batch() {
    return engine
        .batch(work.modulus(), work.bases(), work.exponents(), Secrecy.NONE)
        .start()
        .join();
  }

  @Benchmark
  public List<BigInteger> product() {
    return engine
        .product(work.modulus(), work.bases(), work.exponents(), Secrecy.NONE)
        .start()
        .join();
  }

  @Benchmark
  public List<BigInteger> fixedBase() {
    return engine
        .fixedBase(work.modulus(), work.base(), work.exponents(), Secrecy.NONE)
        .start()
        .join();
  }

  /** Algorithm 2 with one group in a block. */
  @Benchmark
  public void algorithm1(Blackhole results) {
    int width = prices.width();
    SubsetProduct method =
        IntStream.rangeClosed(1, 12)
            .mapToObj(SubsetProduct::new)
            .min(
                Comparator.comparingDouble(
                    m ->
                        prices.seconds(m.cost(1, work.length(), width))
                            * Batches.ceilDiv(count, m.groupSize() * width)))
            .orElseThrow();
    int block = method.groupSize() * width;
    for (int first = 0; first < count; first += block) {
      try (Lanes lanes = open()) {
        List<BigInteger> bases = Batches.slice(work.bases(), first, block);
        List<BigInteger> exponents = Batches.slice(work.exponents(), first, block);
        results.consume(method.factors(lanes, bases, exponents, work.length()));
      }
    }
  }

  /** The comb with one row. */
  @Benchmark
  public List<BigInteger> algorithm31() {
    int width = prices.width();
    int length = work.length();
    int passes = Batches.ceilDiv(count, width);
    Comb method =
        IntStream.rangeClosed(1, 16)
            .mapToObj(m -> new Comb(length, Batches.ceilDiv(length, m), m))
            .min(
                Comparator.comparingDouble(
                    comb ->
                        prices.seconds(
                            comb.passCost(length, width)
                                .times(passes)
                                .plus(comb.buildCost(width)))))
            .orElseThrow();
    try (Table table = Tables.build(backend.get(), method, work.modulus(), work.base());
        Lanes lanes = open()) {
      return method.powers(
          lanes, Collections.nCopies(work.exponents().size(), table), work.exponents(), length);
    }
  }

  private Lanes open() {
    return backend.get().open(work.modulus(), Secrecy.NONE, () -> {});
  }
}

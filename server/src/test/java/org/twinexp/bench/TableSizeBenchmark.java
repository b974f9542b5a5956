package org.twinexp.bench;

import java.math.BigInteger;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.twinexp.algorithm.FixedBaseMethod;
import org.twinexp.algorithm.Tables;
import org.twinexp.backend.RealBackend;
import org.twinexp.engine.tables.FixedBaseChoice;
import org.twinexp.engine.tables.TableDesigner;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Prices;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/** One power from a ready table, for each method's best parameters within a size. */
@State(Scope.Benchmark)
public class TableSizeBenchmark {
  private static final int COUNT = 128;

  @Param("GMP")
  public RealBackend backend;

  @Param("3072/256")
  public String size;

  @Param("COMB")
  public FixedBaseChoice choice;

  @Param("1024")
  public int kilobytes;

  private Workload work;
  private FixedBaseMethod method;
  private Table table;

  static Optional<FixedBaseMethod> best(
      RealBackend backend, Workload work, FixedBaseChoice choice, int kilobytes) {
    Prices prices = backend.get().prices(work.modulus(), Secrecy.NONE);
    return TableDesigner.candidates(choice, work.length()).stream()
        .filter(method -> (long) method.entries() * prices.entryBytes() <= 1024L * kilobytes)
        .min(
            Comparator.comparingDouble(
                m -> prices.seconds(m.passCost(work.length(), prices.width()))));
  }

  @Setup
  public void setUp() {
    work = Workload.of(size, COUNT);
    method = best(backend, work, choice, kilobytes).orElseThrow();
    table = Tables.build(backend.get(), method, work.modulus(), work.base());
  }

  @TearDown
  public void tearDown() {
    table.close();
  }

  @Benchmark
  @OperationsPerInvocation(COUNT)
  public List<BigInteger> power() {
    try (Lanes lanes = backend.get().open(work.modulus(), Secrecy.NONE, () -> {})) {
      return method.powers(
          lanes,
          Collections.nCopies(work.exponents().size(), table),
          work.exponents(),
          work.length());
    }
  }
}

package org.twinexp.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.twinexp.engine.Calculator;
import org.twinexp.engine.Formulas;
import org.twinexp.engine.IndexedTerm;
import org.twinexp.engine.Job;
import org.twinexp.engine.Power;
import org.twinexp.engine.Statistics;
import org.twinexp.engine.tables.CacheStatistics;
import org.twinexp.lanes.Secrecy;

/**
 * An engine of one thread that does no real work. A job under the modulus of {@link #HEAVY} is
 * estimated at a minute, and runs until it is cancelled or the test ends it. Any other job is
 * answered at once by {@code modPow}.
 */
final class FakeEngine implements Calculator {
  /** A body that makes a heavy job on each route under /api/v1. */
  static final String HEAVY =
      Wire.quoted(
          "{'modulus':'dead','base':'2','bases':['2'],'exponents':['3'],'outputs':[[[0,0]]]}");

  private static final BigInteger HEAVY_MODULUS = BigInteger.valueOf(0xdead);
  private static final double HEAVY_SECONDS = 60;
  private static final double LIGHT_SECONDS = 1e-4;

  /** A heavy job that has been started. */
  record Running(CompletableFuture<List<BigInteger>> outcome, Supplier<List<BigInteger>> results) {
    void finish() {
      outcome.complete(results.get());
    }
  }

  private final List<Running> started = new CopyOnWriteArrayList<>();
  private final BlockingQueue<Running> unclaimed = new LinkedBlockingQueue<>();

  /** Waits until the server starts a heavy job, and returns it. */
  Running nextHeavyJob() throws InterruptedException {
    Running job = unclaimed.poll(TestServer.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    assertThat(job).as("a started job").isNotNull();
    return job;
  }

  @Override
  public Job batch(
      BigInteger modulus, List<BigInteger> bases, List<BigInteger> exponents, Secrecy secrecy) {
    return job(modulus.equals(HEAVY_MODULUS), () -> modPow(modulus, bases, exponents));
  }

  @Override
  public Job product(
      BigInteger modulus, List<BigInteger> bases, List<BigInteger> exponents, Secrecy secrecy) {
    return job(
        modulus.equals(HEAVY_MODULUS),
        () ->
            List.of(
                modPow(modulus, bases, exponents).stream()
                    .reduce(BigInteger.ONE, BigInteger::multiply)
                    .mod(modulus)));
  }

  @Override
  public Job fixedBase(
      BigInteger modulus, BigInteger base, List<BigInteger> exponents, Secrecy secrecy) {
    return batch(modulus, Collections.nCopies(exponents.size(), base), exponents, secrecy);
  }

  @Override
  public Job evaluate(
      BigInteger modulus,
      List<BigInteger> bases,
      List<BigInteger> exponents,
      List<List<IndexedTerm>> outputs,
      Secrecy secrecy) {
    return job(
        modulus.equals(HEAVY_MODULUS),
        () -> new Formulas(modulus, bases, exponents, outputs).results());
  }

  @Override
  public Job powers(List<Power> powers) {
    return job(
        powers.stream().map(Power::modulus).anyMatch(HEAVY_MODULUS::equals),
        () -> powers.stream().map(it -> it.base().modPow(it.exponent(), it.modulus())).toList());
  }

  @Override
  public String backend() {
    return "fake";
  }

  @Override
  public double secondsPerPower() {
    return LIGHT_SECONDS;
  }

  @Override
  public Statistics statistics() {
    int jobs = (int) started.stream().filter(job -> !job.outcome().isDone()).count();
    return new Statistics(1, jobs, jobs, new CacheStatistics(0, 0, 0, 0, 0, List.of()));
  }

  private Job job(boolean heavy, Supplier<List<BigInteger>> results) {
    return new Job(
        heavy ? HEAVY_SECONDS : LIGHT_SECONDS,
        () -> LIGHT_SECONDS,
        () -> {
          Running job = new Running(new CompletableFuture<>(), results);
          if (heavy) {
            started.add(job);
            unclaimed.add(job);
          } else {
            job.finish();
          }
          return job.outcome();
        });
  }

  private static List<BigInteger> modPow(
      BigInteger modulus, List<BigInteger> bases, List<BigInteger> exponents) {
    return IntStream.range(0, bases.size())
        .mapToObj(i -> bases.get(i).modPow(exponents.get(i), modulus))
        .toList();
  }
}

package org.twinexp.bench;

import static org.twinexp.bench.Markdown.median;
import static org.twinexp.bench.Markdown.ratio;
import static org.twinexp.bench.Markdown.row;
import static org.twinexp.bench.Markdown.table;
import static org.twinexp.bench.Markdown.time;

import com.squareup.jnagmp.Gmp;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.twinexp.bench.PinnedServer.Request;
import org.twinexp.http.ServerProcess;
import org.twinexp.lanes.Numbers;

/** Measures real servers over HTTP with JSON. Each round times the baseline, then the server. */
final class HttpReport {
  private static final String SIZE = "3072/3071";
  private static final double WARM_UP_SECONDS = 4;

  /** A base earns its table in two requests. */
  private static final int WARM_UP_ROUNDS = 2;

  private static final double BASELINE_SECONDS = 0.4;

  private final String backend;
  private final int rounds;
  private final Workload work = Workload.of(SIZE, 1000);

  /** Medians over the rounds, and the range of the ratio of the two times. */
  private record Comparison(double baseline, double measured, double ratio, String range) {
    static Comparison of(double[] baselines, double[] times) {
      double[] ratios = new double[times.length];
      Arrays.setAll(ratios, round -> baselines[round] / times[round]);
      Arrays.sort(ratios);
      String range = Markdown.ratio(ratios[0]) + "–" + Markdown.ratio(ratios[ratios.length - 1]);
      return new Comparison(median(baselines), median(times), median(ratios), range);
    }
  }

  /** A request that is sent so many times in a round, under each of some values of its "secret". */
  private record Case(
      String name,
      List<String> secrets,
      Function<Workload, Request> route,
      Workload load,
      int times,
      IntConsumer baseline) {}

  HttpReport(String backend, boolean full) {
    this.backend = backend;
    this.rounds = full ? 7 : 3;
  }

  /** This build takes turns with any jars of others, so that a drift falls on all alike. */
  void speed(List<String> jars) throws Exception {
    table(
        "One core over HTTP, " + SIZE,
        "Request",
        "Secret",
        "Server",
        "Baseline",
        "A power",
        "Speed-up",
        "Range");
    String[] known = {
      "twinexp.cache.bases[0].modulus=" + work.modulus().toString(16),
      "twinexp.cache.bases[0].base=" + work.base().toString(16)
    };
    Map<String, PinnedServer> servers = new LinkedHashMap<>();
    try {
      for (var program : programs(jars).entrySet()) {
        PinnedServer server = new PinnedServer(program.getValue(), 1, backend, known);
        servers.put(program.getKey(), server);
        warmRequestPath(server);
      }
      for (Case each : cases()) {
        speed(servers, each);
      }
    } finally {
      for (PinnedServer server : servers.values()) {
        server.close();
      }
    }
  }

  private List<Case> cases() {
    List<String> both = List.of("exponent", "none");
    List<String> once = List.of("exponent");
    List<Case> cases =
        new ArrayList<>(
            List.of(
                new Case("Batch of 256", once, Request::batch, work.first(256), 1, work::mpzPowm),
                new Case("Product of 1000", both, Request::product, work, 1, work::mpzPowm),
                new Case(
                    "Product of 1000, negative exponents",
                    List.of("base", "none"),
                    Request::product,
                    work.negated(),
                    1,
                    work::mpzPowm),
                new Case("1000 on a known base", both, Request::fixedBase, work, 1, work::mpzPowm),
                new Case(
                    "1000 on a base that repeats",
                    List.of("exponent", "none", "both"),
                    Request::fixedBase,
                    work.rotated(),
                    1,
                    work::mpzPowm),
                new Case(
                    "50 requests of 8 on a known base",
                    both,
                    Request::fixedBase,
                    work.first(8),
                    50,
                    work::mpzPowm)));
    for (int count : new int[] {1, 3}) {
      String name = "Batch of " + count + ", against mpz_powm_sec";
      cases.add(new Case(name, once, Request::batch, work.first(count), 10, this::mpzPowmSec));
    }
    return cases;
  }

  private static Map<String, List<String>> programs(List<String> jars) {
    Map<String, List<String>> programs = new LinkedHashMap<>();
    programs.put("this build", ServerProcess.THIS_BUILD);
    jars.forEach(jar -> programs.put(jar, List.of("-jar", jar)));
    return programs;
  }

  /**
   * Compares a new server's first requests with the median of later ones. This build takes turns
   * with any jars of others.
   */
  void start(List<String> jars) throws Exception {
    table(
        "After the start, " + SIZE,
        "Server",
        "Ready after",
        "First batch of 32",
        "Warm",
        "First product of 32",
        "Warm");
    try (PinnedServer other = new PinnedServer(2, backend)) {
      // The benchmark's own HTTP client must not be what is cold.
      warmRequestPath(other);
    }
    Map<String, List<double[]>> starts = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (var program : programs(jars).entrySet()) {
        starts
            .computeIfAbsent(program.getKey(), name -> new ArrayList<>())
            .add(startOnce(program.getValue()));
      }
    }
    starts.forEach(
        (name, all) -> {
          Stream<String> medians =
              IntStream.range(0, all.get(0).length)
                  .mapToObj(i -> time(median(all.stream().mapToDouble(s -> s[i]).toArray())));
          row(Stream.concat(Stream.of(name), medians).toArray(String[]::new));
        });
  }

  /** Returns the seconds for each column of the table. */
  private double[] startOnce(List<String> program) throws IOException, InterruptedException {
    Request batch = Request.batch(work.first(32));
    Request product = Request.product(work.first(32));
    long started = System.nanoTime();
    try (PinnedServer server = new PinnedServer(program, 2, backend)) {
      server.awaitReady();
      double ready = (System.nanoTime() - started) * 1e-9;
      double firstBatch = server.time(batch);
      double firstProduct = server.time(product);
      warmRequestPath(server);
      return new double[] {
        ready, firstBatch, warm(server, batch), firstProduct, warm(server, product)
      };
    }
  }

  private static double warm(PinnedServer server, Request request) throws IOException {
    double[] times = new double[21];
    for (int i = 0; i < times.length; i++) {
      times[i] = server.time(request);
    }
    return median(times);
  }

  void scaling() throws Exception {
    table("Scaling over HTTP", "Change", "A power before", "After", "Speed-up", "Range");
    try (PinnedServer one = new PinnedServer(1, backend, "twinexp.cache.size=0");
        PinnedServer two = new PinnedServer(2, backend)) {
      warmRequestPath(one);
      warmRequestPath(two);
      Request batch = Request.batch(work.first(256));
      print(
          "Batch of 256, " + SIZE + ": two cores for one",
          compare(() -> each(one, batch, 256, 1), () -> each(two, batch, 256, 1)));
      Workload many = Workload.of("3072/256", 10_000);
      tenfold(one, "Batch", Request::batch, many.first(2000));
      tenfold(one, "Product", Request::product, many);
      tenfold(one, "New fixed base", Request::fixedBase, many);
    }
    memory();
  }

  /** Sends each base twice, so that each earns a place in the cache. */
  private void memory() throws IOException, InterruptedException {
    table("Resident memory with a 64 MB cache, 1024/128", "Different bases", "Resident", "Growth");
    Workload small = Workload.of("1024/128", 16);
    Numbers numbers = new Numbers(0);
    try (PinnedServer server = new PinnedServer(2, backend, "twinexp.cache.size=64MB")) {
      warmRequestPath(server);
      long start = server.residentKilobytes();
      row("0", Markdown.kilobytes(start), "");
      for (int seen = 1; seen <= 10_000; seen++) {
        List<BigInteger> base = List.of(numbers.uniform(1023));
        Request request =
            Request.fixedBase(
                    new Workload(small.modulus(), small.length(), base, small.exponents()))
                .withSecret("exponent");
        server.time(request);
        server.time(request);
        if (seen % 2500 == 0) {
          long resident = server.residentKilobytes();
          row("" + seen, Markdown.kilobytes(resident), Markdown.kilobytes(resident - start));
        }
      }
    }
  }

  private void speed(Map<String, PinnedServer> servers, Case chosen) throws Exception {
    List<List<String>> labels = new ArrayList<>();
    List<Callable<Double>> measured = new ArrayList<>();
    for (String secret : chosen.secrets()) {
      Request request = chosen.route().apply(chosen.load()).withSecret(secret);
      servers.forEach(
          (name, server) -> {
            labels.add(List.of(chosen.name(), secret, name));
            measured.add(() -> each(server, request, chosen.load().count(), chosen.times()));
          });
    }
    List<Comparison> comparisons = compare(() -> secondsEach(chosen.baseline()), measured);
    for (int i = 0; i < labels.size(); i++) {
      print(labels.get(i), comparisons.get(i));
    }
  }

  private void tenfold(
      PinnedServer server, String name, Function<Workload, Request> route, Workload large)
      throws Exception {
    int count = large.count();
    Request few = route.apply(large.first(count / 10));
    Request many = route.apply(large);
    print(
        name + ", 3072/256: N = " + count + " for " + count / 10,
        compare(() -> each(server, few, count / 10, 3), () -> each(server, many, count, 1)));
  }

  /** Lets the JIT compiler see every route, with work too small to take long. */
  private static void warmRequestPath(PinnedServer server) throws IOException {
    Workload tiny = Workload.of("1024/32", 9);
    List<Request> requests =
        Stream.of(Request.batch(tiny), Request.product(tiny), Request.fixedBase(tiny))
            .flatMap(each -> Stream.of(each.withSecret("exponent"), each.withSecret("none")))
            .toList();
    for (int i = 0; i < 6000; i++) {
      server.time(requests.get(i % requests.size()));
    }
  }

  private Comparison compare(Callable<Double> baseline, Callable<Double> measured)
      throws Exception {
    return compare(baseline, List.of(measured)).get(0);
  }

  private List<Comparison> compare(Callable<Double> baseline, List<Callable<Double>> measured)
      throws Exception {
    long warm = System.nanoTime() + (long) (WARM_UP_SECONDS * 1e9);
    baseline.call();
    for (int round = 0; round < WARM_UP_ROUNDS || System.nanoTime() < warm; round++) {
      for (Callable<Double> each : measured) {
        each.call();
      }
    }
    double[] baselines = new double[rounds];
    double[][] times = new double[measured.size()][rounds];
    for (int round = 0; round < rounds; round++) {
      baselines[round] = baseline.call();
      for (int i = 0; i < times.length; i++) {
        times[i][round] = measured.get(i).call();
      }
    }
    return Stream.of(times).map(own -> Comparison.of(baselines, own)).toList();
  }

  private static void print(String name, Comparison c) {
    print(List.of(name), c);
  }

  private static void print(List<String> labels, Comparison c) {
    Stream<String> figures =
        Stream.of(time(c.baseline()), time(c.measured()), ratio(c.ratio()), c.range());
    row(Stream.concat(labels.stream(), figures).toArray(String[]::new));
  }

  private static double each(PinnedServer server, Request request, int count, int times)
      throws IOException {
    double seconds = 0;
    for (int i = 0; i < times; i++) {
      seconds += server.time(request);
    }
    return seconds / times / count;
  }

  private double secondsEach(IntConsumer power) {
    long start = System.nanoTime();
    int count = 0;
    while (System.nanoTime() - start < BASELINE_SECONDS * 1e9) {
      power.accept(count++ % work.count());
    }
    return (System.nanoTime() - start) * 1e-9 / count;
  }

  private void mpzPowmSec(int index) {
    Gmp.modPowSecure(work.bases().get(index), work.exponents().get(index), work.modulus());
  }
}

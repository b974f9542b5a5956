package org.twinexp.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.twinexp.bench.Ballots.Batch;
import org.twinexp.engine.Calculator;
import org.twinexp.http.RawClient;
import org.twinexp.http.ServerProcess;
import org.twinexp.http.TestServer;
import org.twinexp.http.Wire;
import org.twinexp.lanes.Secrecy;

/**
 * Loads a server that has a 512 MB heap, and compares its throughput with that of the bare engine
 * in the same run. It fails on a wrong result, or an error other than 429 and 503.
 * server/scripts/load.sh runs it.
 */
public final class LoadBenchmark {
  /** The heap is touched at start, so that any growth of the resident size is native. */
  static final List<String> JVM = List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch");

  static final String METRICS = "management.endpoints.web.exposure.include=prometheus";
  private static final int MEMORY_SAMPLES = 6;

  private final Ballots ballots = new Ballots();
  private final List<Batch> stock =
      Stream.generate(() -> ballots.next(Ballots.POWERS)).limit(200).toList();
  private final int seconds;
  private boolean clean = true;

  private LoadBenchmark(int seconds) {
    this.seconds = seconds;
  }

  /** Takes the seconds for each crowd, and the clients in the first. */
  public static void main(String[] arguments) throws Exception {
    LoadBenchmark benchmark = new LoadBenchmark(Integer.parseInt(arguments[0]));
    int clients = Integer.parseInt(arguments[1]);
    try (TestServer bare = new TestServer();
        ServerProcess server = new ServerProcess(JVM, METRICS)) {
      benchmark.warmUp(server);
      benchmark.crowds(server, bare.engine(), List.of(clients, 10 * clients));
      benchmark.clean &= !server.log().contains("ERROR");
    }
    new RealBallots(100).print("auto", List.of(), benchmark.seconds / 10.0);
    // With these, even a slow machine admits four bulk jobs.
    try (ServerProcess server =
        new ServerProcess(
            JVM, METRICS, "twinexp.limits.work-seconds=3600", "twinexp.queue.max-wait=1h")) {
      benchmark.warmUp(server);
      benchmark.overtaking(server);
      benchmark.leaving(server);
    }
    print(benchmark.clean ? "No wrong result, and no error but 429 and 503." : "FAILED");
    System.exit(benchmark.clean ? 0 : 1);
  }

  /**
   * A machine's speed drifts, so a crowd is held to the faster of the baselines on its two sides.
   */
  private void crowds(ServerProcess server, Calculator bare, List<Integer> sizes) throws Exception {
    print(
        "Back end %s, %d threads; a batch is %d powers of 3072 bits",
        bare.backend(), bare.statistics().threads(), Ballots.POWERS);
    keepBusy(bare, seconds / 10.0);
    double before = keepBusy(bare, seconds / 6.0);
    for (int clients : sizes) {
      double rate = crowd(server, clients);
      double after = keepBusy(bare, seconds / 6.0);
      print(
          "  bare engine  %.2f batches/s before and %.2f after; the server reached %.0f%% of the faster",
          before, after, 100 * rate / Math.max(before, after));
      before = after;
    }
  }

  /** Returns the ballots a second of an engine in this process, with its queue never empty. */
  private double keepBusy(Calculator engine, double duration) {
    Batch ballot = stock.get(0);
    Queue<CompletableFuture<List<BigInteger>>> queue = new ArrayDeque<>();
    long start = System.nanoTime();
    int done = 0;
    while (secondsSince(start) < duration || !queue.isEmpty()) {
      while (secondsSince(start) < duration && queue.size() < 2 * engine.statistics().threads()) {
        queue.add(
            engine
                .batch(ballot.modulus(), ballot.bases(), ballot.exponents(), Secrecy.NONE)
                .start());
      }
      if (!queue.isEmpty()) {
        clean &= queue.remove().join().equals(ballot.results());
        done++;
      }
    }
    return done / secondsSince(start);
  }

  private void warmUp(ServerProcess server) {
    long start = System.nanoTime();
    while (secondsSince(start) < seconds / 10.0) {
      time(server, ballots.next(8));
    }
  }

  /** Returns the ballots a second that were answered. */
  private double crowd(ServerProcess server, int clients) throws Exception {
    double serverBefore = processorSeconds(server.process().toHandle());
    double clientsBefore = processorSeconds(ProcessHandle.current());
    long start = System.nanoTime();
    Crowd crowd = new Crowd(server.port());
    for (int i = 0; i < clients; i++) {
      crowd.join(stock.get(i % stock.size()));
    }
    List<String> memory = new ArrayList<>();
    for (int sample = 1; sample <= MEMORY_SAMPLES; sample++) {
      double wait = (double) seconds * sample / MEMORY_SAMPLES - secondsSince(start);
      TestServer.pause(Math.max(0, (long) (1000 * wait)));
      memory.add(memory(server));
    }
    double elapsed = secondsSince(start);
    double serverCores = (processorSeconds(server.process().toHandle()) - serverBefore) / elapsed;
    double clientCores = (processorSeconds(ProcessHandle.current()) - clientsBefore) / elapsed;
    Crowd.Report report = crowd.leave();
    awaitIdle(server);

    clean &= report.isClean() && !report.latencies().isEmpty();
    print("%d clients for %.0f s: answers %s", clients, elapsed, report.outcomes());
    print(
        "  throughput   %.2f batches/s, %.2f for each core",
        report.ballotsPerSecond(), report.ballotsPerSecond() / metric(server, "twinexp_threads "));
    print("  cores used   %.2f by the server, %.2f by the clients", serverCores, clientCores);
    print("  latency      %s", percentiles(report.latencies()));
    print("  with retries %s", percentiles(report.withRetries()));
    print("  live heap/resident MB over time: %s; afterwards %s", memory, memory(server));
    return report.ballotsPerSecond();
  }

  private void overtaking(ServerProcess server) {
    double alone = time(server, ballots.next(8));
    Crowd bulk = new Crowd(server.port());
    for (int i = 0; i < 4; i++) {
      bulk.join(ballots.next(4000));
    }
    TestServer.await(() -> metric(server, "twinexp_queue_jobs ") == 4);
    List<Double> behind =
        Stream.generate(() -> time(server, ballots.next(8))).limit(9).sorted().toList();
    clean &= bulk.leave().isClean();
    awaitIdle(server);
    print(
        "8 powers behind four of 4000: median %.0f ms, worst %.0f ms; alone %.0f ms",
        1000 * behind.get(4), 1000 * behind.get(8), 1000 * alone);
  }

  private void leaving(ServerProcess server) throws IOException {
    Batch batch = ballots.next(20_000);
    String pairs = Wire.json(Wire.pairs(batch.modulus(), batch.bases(), batch.exponents()));
    // Under a modulus this long, a fixed base too takes many seconds on any machine.
    BigInteger modulus = batch.modulus().pow(5);
    String fixed =
        Wire.json(
            Wire.withSecret(
                Secrecy.EXPONENT, Wire.fixedBase(modulus, BigInteger.TEN, batch.exponents())));
    for (String path : List.of(Wire.BATCH, Wire.FIXED_BASE)) {
      try (RawClient client = new RawClient(server.port())) {
        client.send(RawClient.request(path, path.equals(Wire.BATCH) ? pairs : fixed));
        TestServer.await(() -> metric(server, "twinexp_running_tasks ") > 0);
        TestServer.pause(500);
        clean &= !client.hasAnswer();
      }
      long left = System.nanoTime();
      awaitIdle(server);
      print("%s: the work stopped %.0f ms after its client left", path, 1000 * secondsSince(left));
    }
  }

  private double time(ServerProcess server, Batch batch) {
    try (BallotSender sender = new BallotSender(server.port(), batch)) {
      long start = System.nanoTime();
      clean &= sender.send().isRight();
      return secondsSince(start);
    }
  }

  private static void awaitIdle(ServerProcess server) {
    TestServer.await(
        () ->
            metric(server, "twinexp_queue_jobs ") + metric(server, "twinexp_running_tasks ") == 0);
  }

  /** Collects the garbage, and returns what is left of the heap and the resident size. */
  private static String memory(ServerProcess server) throws IOException {
    String pid = Long.toString(server.process().pid());
    run(ServerProcess.tool("jcmd"), "-J-XX:TieredStopAtLevel=1", pid, "GC.run");
    long heap = (long) metric(server, "jvm_memory_used_bytes{area=\"heap\"");
    return (heap >> 20) + "/" + (server.residentKilobytes() >> 10);
  }

  static double processorSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  private static String run(String... command) throws IOException {
    Process process = new ProcessBuilder(command).start();
    return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
  }

  /** Sums the series that start with a text. */
  static double metric(ServerProcess server, String start) {
    return TestServer.send(request(server.port(), "/actuator/prometheus"))
        .text()
        .lines()
        .filter(line -> line.startsWith(start))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .reduce(Double::sum)
        .orElseThrow();
  }

  private static String percentiles(List<Double> sorted) {
    return sorted.isEmpty()
        ? "none"
        : String.format(
            Locale.ROOT,
            "p50 %.2f s, p99 %.2f s",
            sorted.get(sorted.size() / 2),
            sorted.get(sorted.size() * 99 / 100));
  }

  private static HttpRequest.Builder request(int port, String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
  }

  static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}

package org.twinexp.bench;

import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.twinexp.engine.Formulas;
import org.twinexp.engine.IndexedTerm;
import org.twinexp.http.ServerProcess;
import org.twinexp.http.TestServer;
import org.twinexp.http.Wire;
import org.twinexp.lanes.Numbers;

/**
 * Sends requests of extreme shapes to every route, and compares what each is charged with the
 * processor time of the whole server: reading, planning, computing, writing and collecting garbage.
 */
final class EstimateReport {
  private static final int WARM_UPS = 3;
  private static final int ROUNDS = 3;

  private final String backend;
  private final Numbers numbers = new Numbers(14);
  private final List<Shape> shapes = new ArrayList<>();

  private record Shape(String name, String path, Supplier<String> body) {}

  EstimateReport(String backend) {
    this.backend = backend;
    for (BigInteger modulus :
        List.of(
            numbers.prime(32),
            numbers.prime(512).pow(6),
            numbers.prime(512).pow(32),
            BigInteger.ONE.shiftLeft(2047))) {
      addShapes(modulus);
    }
    add(
        "20 MB of an unknown field",
        Wire.BATCH,
        () ->
            Wire.quoted(
                "{'modulus':'b','bases':[],'exponents':[],'x':["
                    + "0,{},".repeat(4_000_000)
                    + "0]}"));
    for (int bits : new int[] {32, 3072, 16_384}) {
      int count = 3_000_000 / bits;
      for (String sign : List.of("", "-")) {
        Supplier<String> item =
            () -> "{'m':'%x','b':'2','e':'%s3'}".formatted(numbers.odd(bits), sign);
        add(
            "%d moduli of %d bits, exponent %s3".formatted(count, bits, sign),
            Wire.MODEXP,
            () -> Wire.quoted("{'modexps':" + Numbers.list(count, item) + "}"));
      }
    }
  }

  void print() throws IOException {
    Markdown.table("Charge against processor time", "Route", "Request", "Charged", "Took", "Ratio");
    try (ServerProcess server =
        new ServerProcess(LoadBenchmark.JVM, LoadBenchmark.METRICS, "twinexp.backend=" + backend)) {
      for (Shape shape : shapes) {
        String body = shape.body().get();
        double[] charged = new double[ROUNDS];
        double[] took = new double[ROUNDS];
        for (int round = -WARM_UPS; round < ROUNDS; round++) {
          double chargedBefore = LoadBenchmark.metric(server, "twinexp_work_seconds_total");
          long before = nanosWithoutCompiler(server);
          send(server, shape, body);
          took[Math.max(0, round)] = (nanosWithoutCompiler(server) - before) * 1e-9;
          charged[Math.max(0, round)] =
              LoadBenchmark.metric(server, "twinexp_work_seconds_total") - chargedBefore;
        }
        Markdown.row(
            shape.path().replaceAll(".*/", ""),
            shape.name(),
            Markdown.time(Markdown.median(charged)),
            Markdown.time(Markdown.median(took)),
            Markdown.ratio(Markdown.median(took) / Markdown.median(charged)));
      }
    }
  }

  /** As many items as the limits allow, or as take a fraction of a second. */
  private void addShapes(BigInteger modulus) {
    int bits = modulus.bitLength();
    int count = bits < 64 ? 80_000 : (int) ((modulus.testBit(0) ? 2e10 : 2e9) / bits / bits);
    Supplier<BigInteger> base = () -> numbers.odd(bits - 1);
    for (int value : new int[] {3, -3}) {
      addPairs(modulus, "exponent " + value, count, base, () -> BigInteger.valueOf(value));
    }
    addPairs(modulus, "32,768-bit bases", 300, () -> numbers.odd(32_768), () -> BigInteger.TWO);
    addPairs(
        modulus,
        "exponents of all lengths",
        count / 30,
        base,
        () -> numbers.exactly(1 + numbers.below(1000)));
    Supplier<BigInteger> chain = () -> BigInteger.ONE.shiftLeft(64).negate();
    evaluate(
        modulus,
        "empty outputs",
        0,
        base,
        chain,
        Math.min(100_000, 300_000_000 / bits),
        i -> List.of());
    evaluate(modulus, "bases to -2^64", count / 2, base, chain, count / 2, i -> terms(1, j -> i));
    evaluate(modulus, "outputs of one base to -2^64", 1, base, chain, count, i -> terms(1, j -> 0));
    Supplier<BigInteger> three = () -> BigInteger.valueOf(3);
    evaluate(
        modulus, "output of one base, many times", 1, base, three, 1, i -> terms(count, j -> 0));
    for (int size : new int[] {2, 17}) {
      evaluate(
          modulus,
          "outputs of " + size + " bases",
          count,
          base,
          three,
          count / size,
          i -> terms(size, j -> i * size + j));
    }
    evaluate(
        modulus,
        "outputs of 1 to 16 of 16 bases",
        16,
        base,
        () -> numbers.exactly(1 + numbers.below(200)),
        count / 16,
        i -> terms(1 + i % 16, j -> j));
  }

  private void addPairs(
      BigInteger modulus,
      String name,
      int count,
      Supplier<BigInteger> base,
      Supplier<BigInteger> exponent) {
    for (String path : List.of(Wire.BATCH, Wire.PRODUCT)) {
      add(
          title(modulus, count, name),
          path,
          () ->
              Wire.json(
                  Wire.pairs(modulus, Numbers.list(count, base), Numbers.list(count, exponent))));
    }
    add(
        title(modulus, count, name),
        Wire.FIXED_BASE,
        () -> Wire.json(Wire.fixedBase(modulus, base.get(), Numbers.list(count, exponent))));
    evaluate(modulus, name, count, base, exponent, count, i -> terms(1, j -> i));
  }

  private void evaluate(
      BigInteger modulus,
      String name,
      int operands,
      Supplier<BigInteger> base,
      Supplier<BigInteger> exponent,
      int outputs,
      IntFunction<List<IndexedTerm>> output) {
    Supplier<Formulas> formulas =
        () ->
            new Formulas(
                modulus,
                Numbers.list(operands, base),
                Numbers.list(operands, exponent),
                IntStream.range(0, outputs).mapToObj(output).toList());
    add(
        title(modulus, outputs, name),
        Wire.EVALUATE,
        () -> Wire.json(Wire.evaluate(formulas.get())));
  }

  private void add(String name, String path, Supplier<String> body) {
    shapes.add(new Shape(name, path, body));
  }

  private static List<IndexedTerm> terms(int count, IntUnaryOperator index) {
    return IntStream.range(0, count).map(index).mapToObj(i -> new IndexedTerm(i, i)).toList();
  }

  private static String title(BigInteger modulus, int count, String name) {
    return "%d bits, %s: %d × %s"
        .formatted(modulus.bitLength(), modulus.testBit(0) ? "odd" : "even", count, name);
  }

  private static void send(ServerProcess server, Shape shape, String body) {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + shape.path()))
            .header("Content-Type", "application/json")
            // CBOR pads each result, so short ones make the largest answers in it.
            .header("Accept", shape.path().equals(Wire.EVALUATE) ? "application/cbor" : "*/*")
            .POST(HttpRequest.BodyPublishers.ofString(body));
    var response = TestServer.send(request).response();
    if (response.statusCode() != 200) {
      throw new AssertionError(shape.name() + " got the status " + response.statusCode());
    }
  }

  /** The JVM compiles each piece of code once, whoever sends it, so that time is left out. */
  private static long nanosWithoutCompiler(ServerProcess server) throws IOException {
    long nanos = 0;
    try (var threads =
        Files.newDirectoryStream(Path.of("/proc/" + server.process().pid() + "/task"))) {
      for (Path thread : threads) {
        try {
          if (!Files.readString(thread.resolve("comm")).contains("Compiler")) {
            nanos += Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]);
          }
        } catch (IOException ended) {
          // Only idle threads end.
        }
      }
    }
    return nanos;
  }
}

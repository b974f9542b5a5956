package org.twinexp.http;

import static java.math.BigInteger.ONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.util.unit.DataSize;
import org.twinexp.backend.RealBackend;
import org.twinexp.engine.Engine;
import org.twinexp.engine.EngineSettings;
import org.twinexp.engine.Engines;
import org.twinexp.engine.Formulas;
import org.twinexp.engine.IndexedTerm;
import org.twinexp.engine.tables.FixedBaseChoice;
import org.twinexp.engine.tables.KnownBase;
import org.twinexp.http.settings.Access;
import org.twinexp.http.settings.Limits;
import org.twinexp.http.wire.Format;
import org.twinexp.http.wire.ParsedRequest;
import org.twinexp.http.wire.RequestParser;
import org.twinexp.http.wire.Route;
import org.twinexp.lanes.Backend;
import org.twinexp.lanes.CountingBackend;
import org.twinexp.lanes.Eavesdropper;
import org.twinexp.lanes.GeneralBackend;
import org.twinexp.lanes.Numbers;

/**
 * From a request's body to its back end, what it calls secret steers nothing and leaves nothing.
 */
class SecrecyTest {
  private static final int LENGTH = 96;
  private static final int COUNT = 43;
  private static final int MODULUS_BITS = 128;
  private static final String ABSENT = "";
  private static final RequestParser PARSER =
      new RequestParser(
          new Limits(256, 512, 1000, DataSize.ofMegabytes(1), 60),
          new Access(List.of(), List.of(), List.of(), null));

  private final Numbers numbers = new Numbers(5);
  private final BigInteger modulus =
      ONE.shiftLeft(MODULUS_BITS - 1).setBit(100).nextProbablePrime();
  private final BigInteger named = modulus.subtract(BigInteger.TEN);
  private final Eavesdropper eavesdropper = new Eavesdropper();

  /** What one request shows of itself. Its memory shows in the metrics, and so does its work. */
  private record View(List<String> traces, long bytes, double seconds) {}

  static Stream<Named<Supplier<Backend>>> backends() {
    return Stream.concat(
        Stream.of(RealBackend.values()).map(real -> Named.of(real.name(), () -> lanes(real))),
        Stream.of(Named.of("GMP's own power", RealBackend::gmp)));
  }

  @ParameterizedTest
  @MethodSource("backends")
  void secretExponentsSteerNothing(Supplier<Backend> backend) {
    for (Route route : Route.values()) {
      for (String secret : List.of("exponent", "both", ABSENT)) {
        assertThat(viewsOfExponents(backend.get(), FixedBaseChoice.AUTO, route, secret))
            .as("%s %s", route, secret)
            .isOne();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("backends")
  void secretBasesSteerNothing(Supplier<Backend> backend) {
    for (Route route : Route.values()) {
      for (String secret : List.of("base", "both", ABSENT)) {
        assertThat(viewsOfBases(backend.get(), FixedBaseChoice.AUTO, route, secret))
            .as("%s %s", route, secret)
            .isOne();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RADIX", "M0M1"})
  void noSettingExposesASecret(FixedBaseChoice method) {
    assertThat(viewsOfExponents(lanes(RealBackend.GMP), method, Route.FIXED_BASE, "exponent"))
        .isOne();
    assertThat(viewsOfBases(lanes(RealBackend.GMP), method, Route.FIXED_BASE, "base")).isOne();
  }

  /** Shows that the views would differ if something leaked. */
  @ParameterizedTest
  @EnumSource(names = {"PRODUCT", "FIXED_BASE", "EVALUATE"})
  void operandsThatAreNotSecretShow(Route route) {
    assertThat(viewsOfExponents(lanes(RealBackend.GMP), FixedBaseChoice.AUTO, route, "base"))
        .isGreaterThan(2);
    assertThat(viewsOfBases(lanes(RealBackend.GMP), FixedBaseChoice.AUTO, route, "none"))
        .isGreaterThan(2);
  }

  @ParameterizedTest
  @EnumSource
  void secretBasesAreBlindedAfreshBeforeTheyAreInverted(Route route) {
    try (Engine engine = engine(lanes(RealBackend.GMP), FixedBaseChoice.M0M1)) {
      for (int count : new int[] {1, COUNT}) {
        List<BigInteger> bases = Numbers.list(count, () -> numbers.exactly(MODULUS_BITS));
        List<BigInteger> exponents = Numbers.list(count, () -> ONE.shiftLeft(LENGTH - 1).negate());
        List<BigInteger> inverted = new ArrayList<>();
        for (String secret : List.of("base", "base", "both", "both", ABSENT, ABSENT)) {
          view(engine, route, secret, bases, exponents);
          inverted.addAll(eavesdropper.takeInverted());
        }
        assertThat(inverted).hasSizeGreaterThanOrEqualTo(6).doesNotHaveDuplicates();
      }
    }
  }

  @Test
  void secretBasesLeaveTheCacheItsCountsAndItsMetricsAsTheyWere() {
    String entry = "twinexp.cache.bases[0].";
    BigInteger other = numbers.exactly(MODULUS_BITS - 1);
    List<BigInteger> exponents = Numbers.list(COUNT, () -> numbers.exactly(MODULUS_BITS));
    try (TestServer server =
        new TestServer(
            "twinexp.cache.size=8MB",
            entry + "modulus=" + modulus.toString(16),
            entry + "base=" + named.toString(16))) {
      Supplier<List<Double>> metrics =
          () -> {
            server.awaitIdle();
            return Stream.of("tables", "bytes", "hits", "misses", "builds", "named.powers")
                .map(name -> server.meter("twinexp.cache." + name))
                .toList();
          };
      List<Double> before = metrics.get();

      // Eighteen requests would earn a claim on any route.
      for (int again = 0; again < 6; again++) {
        for (String secret : List.of("base", "both", ABSENT)) {
          for (Route route : Route.values()) {
            post(server, route, secret, named, exponents);
            post(server, route, secret, other, exponents);
          }
        }
      }
      assertThat(metrics.get()).isEqualTo(before);

      // Nor were they counted: the base earns its table with its second request in the open.
      post(server, Route.FIXED_BASE, "exponent", other, exponents);
      assertThat(metrics.get().get(0)).isEqualTo(before.get(0));
      post(server, Route.FIXED_BASE, "exponent", other, exponents);
      assertThat(metrics.get().get(0)).isEqualTo(before.get(0) + 1);
    }
  }

  /** Counts the different views that exponents of one sign and rounded length give. */
  private long viewsOfExponents(
      Backend backend, FixedBaseChoice method, Route route, String secret) {
    List<BigInteger> bases =
        new ArrayList<>(Numbers.list(COUNT, () -> numbers.exactly(MODULUS_BITS)));
    bases.set(0, named);
    Stream<Supplier<BigInteger>> kinds =
        Stream.of(
            () -> ONE.shiftLeft(LENGTH - 1),
            () -> Numbers.allOnes(LENGTH),
            () -> numbers.exactly(LENGTH - numbers.below(32)));
    return kinds
        .map(
            kind -> {
              // Each gets an engine of its own, since visible bases move the cache.
              try (Engine engine = engine(backend, method)) {
                return view(engine, route, secret, bases, mixedSigns(kind));
              }
            })
        .distinct()
        .count();
  }

  /**
   * Counts the different views that bases of one sign and rounded length give: a named one, one
   * that has just come, and ones on both sides of the modulus. Some are negative and long.
   */
  private long viewsOfBases(Backend backend, FixedBaseChoice method, Route route, String secret) {
    List<BigInteger> exponents = new ArrayList<>(mixedSigns(() -> numbers.exactly(LENGTH)));
    exponents.set(1, ONE.shiftLeft(LENGTH - 1).negate());
    Stream<Supplier<BigInteger>> kinds =
        Stream.of(
            () -> named,
            () -> Numbers.allOnes(MODULUS_BITS),
            () -> Numbers.allOnes(MODULUS_BITS),
            () -> numbers.exactly(MODULUS_BITS - numbers.below(32)));
    try (Engine engine = engine(backend, method)) {
      return kinds
          .map(
              kind -> {
                List<BigInteger> bases = new ArrayList<>(Numbers.list(COUNT, kind));
                bases.set(2, numbers.exactly(3 * MODULUS_BITS).negate());
                return view(engine, route, secret, bases, exponents);
              })
          .distinct()
          .count();
    }
  }

  private static List<BigInteger> mixedSigns(Supplier<BigInteger> magnitude) {
    return IntStream.range(0, COUNT)
        .mapToObj(i -> i % 3 == 1 ? magnitude.get().negate() : magnitude.get())
        .toList();
  }

  /** At their true prices, these short numbers would go to GMP's own power. */
  private static Backend lanes(RealBackend real) {
    return CountingBackend.preferred(real.get());
  }

  private Engine engine(Backend backend, FixedBaseChoice method) {
    GeneralBackend gmp = eavesdropper.on(GeneralBackend.class, RealBackend.gmp());
    Backend preferred =
        backend instanceof GeneralBackend ? gmp : eavesdropper.on(Backend.class, backend);
    Engine engine = new Engine(preferred, gmp, new EngineSettings(1, method, 128 << 10));
    engine.prepare(List.of(new KnownBase(modulus, named, LENGTH)));
    return engine;
  }

  private View view(
      Engine engine,
      Route route,
      String secret,
      List<BigInteger> bases,
      List<BigInteger> exponents) {
    Engines.settle(engine);
    eavesdropper.takeTraces();
    eavesdropper.takeInverted();
    var body = new ByteArrayInputStream(body(route, secret, bases, exponents).getBytes(UTF_8));
    long[] bytes = {0};
    ParsedRequest parsed = PARSER.parse(route, Format.JSON, body, count -> bytes[0] += count);
    var job = parsed.plan().apply(engine);
    Engines.run(job);
    Engines.settle(engine);
    List<String> traces = eavesdropper.takeTraces();
    assertThat(traces).isNotEmpty();
    return new View(traces, bytes[0] + parsed.resultBytes(), job.seconds());
  }

  private void post(
      TestServer server, Route route, String secret, BigInteger base, List<BigInteger> exponents) {
    String path = route == Route.MODEXP ? Wire.MODEXP : "/api/v1/" + route.lastName();
    String body = body(route, secret, Numbers.list(COUNT, () -> base), exponents);
    assertThat(server.post(path, body).status()).isEqualTo(200);
  }

  private String body(
      Route route, String secret, List<BigInteger> bases, List<BigInteger> exponents) {
    Map<String, Object> fields =
        new HashMap<>(
            switch (route) {
              case BATCH, PRODUCT -> Wire.pairs(modulus, bases, exponents);
              case FIXED_BASE -> Wire.fixedBase(modulus, bases.get(0), exponents);
              case EVALUATE ->
                  Wire.evaluate(new Formulas(modulus, bases, exponents, outputs(bases.size())));
              case MODEXP ->
                  Map.of(
                      "m",
                      modulus,
                      "modexps",
                      IntStream.range(0, bases.size())
                          .mapToObj(i -> Map.of("b", bases.get(i), "e", exponents.get(i)))
                          .toList());
            });
    if (!secret.equals(ABSENT)) {
      // famodulus has no such field, so nothing that it says there may count.
      fields.put("secret", route == Route.MODEXP ? "none" : secret);
    }
    return Wire.json(fields);
  }

  /** Has work for every planner: a frequent base, a shared exponent, pairs and a long product. */
  private static List<List<IndexedTerm>> outputs(int count) {
    List<List<IndexedTerm>> outputs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      outputs.add(List.of(new IndexedTerm(0, i)));
      outputs.add(
          i % 2 == 0
              ? List.of(new IndexedTerm(i, 0))
              : List.of(new IndexedTerm(i, i), new IndexedTerm(i - 1, i)));
    }
    outputs.add(IntStream.range(0, count).mapToObj(i -> new IndexedTerm(i, i)).toList());
    return outputs;
  }
}

package org.twinexp.http;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.twinexp.http.Wire.BATCH;
import static org.twinexp.http.Wire.FIXED_BASE;
import static org.twinexp.http.Wire.MODEXP;
import static org.twinexp.http.Wire.PRODUCT;
import static org.twinexp.http.Wire.SMALL;
import static org.twinexp.http.Wire.SMALL_ANSWER;
import static org.twinexp.http.Wire.quoted;

import java.io.IOException;
import java.math.BigInteger;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.twinexp.engine.Formulas;
import org.twinexp.http.TestServer.Answer;
import org.twinexp.http.wire.Format;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Secrecy;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** What a server with default settings answers. */
class RoutesTest {
  private final TestServer server = TestServer.standard();

  @ParameterizedTest
  @EnumSource(Format.class)
  void everyRouteAgreesWithModPow(Format format) {
    Random random = new Random(3);
    for (int round = 0; round < 25; round++) {
      int bits = 1 + random.nextInt(round < 5 ? 8 : 400);
      BigInteger modulus = Wire.random(random, 1, bits).get(0);
      int count = random.nextInt(12);
      List<BigInteger> bases =
          Wire.random(random, count + 1, bits + 9).stream()
              .map(base -> random.nextBoolean() ? base : base.negate())
              .toList();
      boolean invertible = bases.stream().allMatch(b -> b.gcd(modulus).equals(BigInteger.ONE));
      List<BigInteger> exponents =
          IntStream.range(0, count)
              .mapToObj(i -> new BigInteger(random.nextInt(200), random))
              .map(exponent -> invertible && random.nextBoolean() ? exponent.negate() : exponent)
              .toList();
      List<BigInteger> powers = powers(modulus, bases, exponents);
      BigInteger base = bases.get(count);
      Secrecy secrecy = List.of(Secrecy.values()).get(round % 4);
      Map<String, Object> pairs =
          Wire.withSecret(secrecy, Wire.pairs(modulus, bases.subList(0, count), exponents));

      assertThat(results(format, BATCH, pairs)).isEqualTo(powers);
      assertThat(results(format, PRODUCT, pairs))
          .containsExactly(
              powers.stream().reduce(BigInteger.ONE, BigInteger::multiply).mod(modulus));
      assertThat(
              results(
                  format,
                  FIXED_BASE,
                  Wire.withSecret(secrecy, Wire.fixedBase(modulus, base, exponents))))
          .isEqualTo(powers(modulus, Collections.nCopies(count, base), exponents));
    }
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void evaluateAgreesWithModPow(Format format) {
    Numbers numbers = new Numbers(8);
    for (int round = 0; round < 25; round++) {
      Formulas formulas = Formulas.random(numbers, numbers.exactly(1 + numbers.below(400)));

      assertThat(
              results(
                  format,
                  Wire.EVALUATE,
                  Wire.withSecret(
                      List.of(Secrecy.values()).get(round % 4), Wire.evaluate(formulas))))
          .isEqualTo(formulas.results());
    }
  }

  @Test
  void evaluateNamesTheExponentWhoseBaseHasNoInverse() {
    String request =
        "{'modulus':'a','bases':['3','2'],'exponents':['-1','5','-3'],'outputs':[[[0,0],[1,1]],[[1,2]]]}";

    assertThat(server.post(Wire.EVALUATE, quoted(request)).problem(400))
        .startsWith("exponents[2] is negative");
  }

  @Test
  void aSmallBodyCannotNameUnlimitedWork() {
    String request = "{'modulus':'%s','bases':['3'],'exponents':['%s'],'outputs':[[%s[0,0]]]}";
    String longest =
        quoted(request).formatted("f".repeat(4095) + "e", "f".repeat(8192), "[0,0],".repeat(9999));

    assertThat(server.post(Wire.EVALUATE, longest).problem(413)).contains("workSeconds");
  }

  @Test
  void infoListsTheRoutes() {
    assertThat(server.get("/api/v1/info").json().get("routes").toString())
        .isEqualTo(quoted("['batch','product','fixed-base','modexp','evaluate']"));
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void aLongAnswerArrivesWhole(Format format) {
    Random random = new Random(4);
    BigInteger modulus = Wire.oddModulus(random, 1024);
    List<BigInteger> bases = Wire.random(random, 5000, 1024);
    List<BigInteger> exponents = Wire.random(random, 5000, 3);

    assertThat(results(format, BATCH, Wire.pairs(modulus, bases, exponents)))
        .isEqualTo(powers(modulus, bases, exponents));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /api/v1/batch      | {'modulus':'b','bases':[],'exponents':[]}          | {'results':[]}
          /api/v1/product    | {'modulus':'b','bases':[],'exponents':[]}          | {'result':'1'}
          /api/v1/product/   | {'modulus':'1','bases':[],'exponents':[]}          | {'result':'0'}
          /api/v1/fixed-base | {'modulus':'b','base':'0','exponents':['0','-0']}  | {'results':['1','1']}
          /api/v1/evaluate   | {'modulus':'b','bases':[],'exponents':[],'outputs':[[]]} | {'results':['1']}
          /api/v1/evaluate/  | {'outputs':[[[0,0]],[[0,0],[1,1]]],'modulus':'65','bases':['2','3'],'exponents':['a','-1']} | {'results':['e','48']}
          /api/modexp        | {'modexps':[]}                                     | {'modexps':[]}
          /api/modexp/       | {'m':'b','modexps':[{'b':'2','e':'3','m':null}]}   | {'modexps':[{'r':'8'}]}
          /api/modexp        | {'b':'2','e':'5','modexps':[{'m':'b'},{'m':'1e'}]} | {'modexps':[{'r':'a'},{'r':'2'}]}
          /api/modexp | {'brief':false,'m':'0B','modexps':[{'b':'-2','e':'3'}]} | {'m':'b','brief':false,'modexps':[{'b':'-2','e':'3','r':'3'}]}
          """)
  void answersExactly(String path, String request, String answer) {
    assertThat(server.post(path, quoted(request)).text()).isEqualTo(quoted(answer));
  }

  @Test
  void cborIsAsDocumented() {
    String request =
        "a3676d6f64756c757342006564626173654200026965" + "78706f6e656e74738242000a420101";

    Answer answer = server.post(FIXED_BASE, "application/cbor", HexFormat.of().parseHex(request));

    assertThat(HexFormat.of().formatHex(answer.response().body()))
        .isEqualTo("a167726573756c74738242000e420033");
  }

  @Test
  void cborResultsAreAsWideAsTheModulus() {
    String request = quoted("{'modulus':'1000001','base':'2','exponents':['0','18']}");

    Answer answer = server.post(FIXED_BASE, request, "Accept", "application/cbor");

    assertThat(HexFormat.of().formatHex(answer.response().body()))
        .endsWith("450000000001" + "450001000000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          JSON | */*                                      | JSON
          CBOR | */*                                      | CBOR
          CBOR | application/json                         | JSON
          JSON | application/json, application/cbor       | CBOR
          JSON | application/cbor;q=0.5, application/json | JSON
          JSON | application/cbor;q=0                     | JSON
          JSON | application/cbor;q=0;x=y                 | JSON
          JSON | application/cbor;seq=0                   | CBOR
          JSON | application/cbor;q=high                  | CBOR
          CBOR | *; q=.2, nonsense,, application/json     | JSON
          JSON | text/html                                | JSON
          """)
  void acceptPicksTheAnswersFormat(Format request, String accept, Format answer) {
    assertThat(request.answerFormat(accept)).isEqualTo(answer);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\ufeff{'modulus':'65','bases':['2','3'],'exponents':['a','-1']}",
        "{\r\n\t'exponents' : [ 'a', '-1' ],\r\n\t'bases' : ['2', '3'],\r\n  'modulus':'65'\r\n}\r\n",
        "{'modulus':' 0X065 ','bases':['+2','0x3'],'exponents':['00A',' -0x1']}",
        "{'modulus':'\\u00365','note':{'é':[1e9,null]},'bases':['2','3'],'exponents':['a','-1']}"
      })
  void theWayARequestWasSavedChangesNothing(String request) {
    assertThat(server.post(BATCH, quoted(request)).text()).isEqualTo(SMALL_ANSWER);
  }

  @Test
  void readsUtf16AndMediaTypeParameters() {
    Answer answer = server.post(BATCH, "Application/JSON; charset=utf-16", SMALL.getBytes(UTF_16));

    assertThat(answer.text()).isEqualTo(SMALL_ANSWER);
    assertThat(server.post(BATCH, "application/json; charset=none", SMALL.getBytes(UTF_8)).text())
        .isEqualTo(SMALL_ANSWER);
  }

  @Test
  void chunkedAndPipelinedRequestsAreAnsweredInOrder() throws IOException {
    String chunked = RawClient.chunked(BATCH, SMALL);
    try (RawClient client = new RawClient(server.port())) {
      client.send(chunked + RawClient.request(PRODUCT, SMALL) + chunked);

      assertThat(client.readAnswer()).endsWith(SMALL_ANSWER);
      assertThat(client.readAnswer()).endsWith(quoted("{'result':'48'}"));
      assertThat(client.readAnswer()).endsWith(SMALL_ANSWER);
    }
  }

  @Test
  void aMissingInverseNamesItsItem() {
    String pairs = quoted("{'modulus':'f','bases':['2','3'],'exponents':['-1','-1']}");
    String fixed = quoted("{'modulus':'a','base':'2','exponents':['1','0','-1']}");
    String famodulus = quoted("{'m':'f','e':'-1','modexps':[{'b':'2'},{'b':'5'}]}");

    assertThat(server.post(BATCH, pairs).problem(400)).contains("exponents[1]", "no inverse");
    assertThat(server.post(PRODUCT, pairs).problem(400)).contains("exponents[1]", "no inverse");
    assertThat(server.post(FIXED_BASE, fixed).problem(400)).contains("exponents[2]");
    assertThat(server.post(MODEXP, famodulus).problem(400)).contains("modexps[1].e");
    server.awaitIdle();
  }

  @Test
  void everyErrorIsAProblemThatAPageMayRead() {
    byte[] small = SMALL.getBytes(UTF_8);
    Map<Answer, Integer> errors =
        Map.of(
            server.post(BATCH, "{secret"), 400,
            server.get("/secret"), 404,
            server.post("/api/v1/secret", SMALL), 404,
            server.get("/actuator/prometheus"), 404,
            server.get(BATCH), 405,
            server.post("/api/v1/info", SMALL), 405,
            server.post(BATCH, "text/secret", small), 415,
            server.post(MODEXP, "application/cbor", small), 415,
            server.post(BATCH, SMALL, "Content-Encoding", "gzip"), 415,
            TestServer.send(server.request(BATCH).POST(BodyPublishers.ofString(SMALL))), 415);

    errors.forEach(
        (answer, status) -> {
          assertThat(answer.problem(status)).isNotBlank().doesNotContain("secret");
          assertThat(answer.header("Access-Control-Allow-Origin")).isEqualTo("*");
        });
  }

  @Test
  void aPreflightIsAllowedAndCached() {
    Answer answer =
        TestServer.send(
            server
                .request(BATCH, "Origin", "https://vote.example")
                .header("Access-Control-Request-Method", "POST")
                .header("Access-Control-Request-Headers", "authorization,content-type")
                .method("OPTIONS", BodyPublishers.noBody()));

    assertThat(answer.status()).isEqualTo(204);
    assertThat(answer.header("Access-Control-Allow-Origin")).isEqualTo("*");
    assertThat(answer.header("Access-Control-Allow-Headers")).contains("authorization");
    assertThat(answer.header("Access-Control-Max-Age")).isEqualTo("86400");
    assertThat(answer.header("Access-Control-Allow-Credentials")).isNull();
  }

  @Test
  void infoGivesTheLimits() {
    JsonNode info = server.get("/api/v1/info").json();

    assertThat(info.get("version").asString()).matches("\\d+\\.\\d+\\.\\d+.*");
    assertThat(info.get("backend").asString()).isEqualTo(server.engine().backend());
    assertThat(info.get("operator").asString()).isNotBlank();
    assertThat(info.get("limits").toString())
        .startsWith(
            quoted(
                "{'modulusBits':16384,'operandBits':32768,'items':100000,'bodyBytes':33554432,"
                    + "'workSeconds':60.0,'secondsPerPower':"));
  }

  @Test
  void theDefaultLimitsAreEnforcedAndNamed() {
    BigInteger most = BigInteger.ONE.shiftLeft(16384).subtract(BigInteger.ONE);
    List<BigInteger> one = List.of(BigInteger.ONE);
    List<BigInteger> many = Collections.nCopies(100_001, BigInteger.ONE);
    List<BigInteger> heavy = Wire.random(new Random(1), 1000, 32768);

    assertThat(results(Format.JSON, BATCH, Wire.pairs(most, one, one))).isEqualTo(one);
    assertThat(refusal(Wire.pairs(most.shiftLeft(1), one, one))).contains("modulusBits is 16384");
    assertThat(refusal(Wire.pairs(most, one, List.of(BigInteger.ONE.shiftLeft(32768)))))
        .contains("exponents[0]", "operandBits is 32768");
    assertThat(refusal(Wire.pairs(most, many, many))).contains("items is 100000");
    assertThat(refusal(Wire.pairs(most, heavy, heavy))).contains("workSeconds is 60");
    assertThat(server.post(BATCH, "application/json", new byte[33 << 20]).problem(413))
        .contains("bodyBytes is 33554432");
    server.awaitIdle();
  }

  @Test
  void theExamplesOfTheOpenApiDescriptionWork() {
    JsonNode api = Wire.JSON.valueToTree(new Yaml().load(server.get("/openapi.yaml").text()));

    assertThat(api.get("paths").propertyNames())
        .containsExactlyInAnyOrder(
            BATCH, PRODUCT, FIXED_BASE, Wire.EVALUATE, MODEXP, "/api/v1/info");
    for (String path : List.of(BATCH, PRODUCT, FIXED_BASE, Wire.EVALUATE, MODEXP)) {
      JsonNode body = api.get("paths").get(path).at("/post/requestBody");
      body = body.has("$ref") ? api.at(body.get("$ref").asString().substring(1)) : body;
      assertThat(server.post(path, body.findValue("example").toString()).status()).isEqualTo(200);
    }
    assertThat(server.get("/").text()).contains("openapi.yaml");
    assertThat(server.get("/webjars/swagger-ui/swagger-ui-bundle.js").status()).isEqualTo(200);
  }

  @Test
  void cborFromJavaScriptAndFromGoIsUnderstood() {
    String modulus = "676d6f64756c7573";
    String bases = "656261736573";
    String exponents = "696578706f6e656e7473";
    String cborX =
        "b90003" + modulus + "d840420065" + bases + "81d840420002" + exponents + "81d84042000a";
    String go = "a3" + modulus + "420065" + bases + "f6" + exponents + "f6";

    assertThat(product(cborX)).isEqualTo("e");
    assertThat(product("d90103" + cborX)).isEqualTo("e");
    assertThat(product(go)).isEqualTo("1");
    assertThat(
            server
                .post(BATCH, Wire.quoted("{'modulus':'65','bases':null,'exponents':null}"))
                .text())
        .isEqualTo("{\"results\":[]}");
  }

  private String product(String cbor) {
    byte[] body = HexFormat.of().parseHex(cbor);
    Answer answer = server.post(PRODUCT, "application/cbor", body, "Accept", "application/json");
    return answer.json().get("result").asString();
  }

  private String refusal(Map<String, Object> request) {
    return server.post(BATCH, "application/cbor", Wire.cbor(request)).problem(413);
  }

  private List<BigInteger> results(Format format, String path, Map<String, Object> request) {
    if (format == Format.JSON) {
      return Wire.results(server.post(path, Wire.json(request)).json());
    }
    Answer answer = server.post(path, "application/cbor", Wire.cbor(request));
    assertThat(answer.header("Content-Type")).as(answer::text).isEqualTo("application/cbor");
    return Wire.results(Wire.CBOR.readTree(answer.response().body()));
  }

  private static List<BigInteger> powers(
      BigInteger modulus, List<BigInteger> bases, List<BigInteger> exponents) {
    return IntStream.range(0, exponents.size())
        .mapToObj(i -> bases.get(i).modPow(exponents.get(i), modulus))
        .toList();
  }
}

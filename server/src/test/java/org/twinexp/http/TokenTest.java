package org.twinexp.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.twinexp.http.FakeEngine.HEAVY;
import static org.twinexp.http.Wire.BATCH;
import static org.twinexp.http.Wire.SMALL;
import static org.twinexp.http.Wire.SMALL_ANSWER;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.LoggerFactory;
import org.twinexp.http.FakeEngine.Running;
import org.twinexp.http.TestServer.Answer;
import org.twinexp.http.admission.Clients;
import org.twinexp.http.settings.Access;
import org.twinexp.http.settings.Budget;
import org.twinexp.http.settings.Identity;
import org.twinexp.http.wire.Route;

/**
 * A server that admits only voters. Each has the budget for two heavy jobs, and all share an
 * address.
 */
class TokenTest {
  private static final String ORIGIN = "https://vote.example";
  private static final Issuer SITE = new Issuer("ES256");
  private static final Issuer RSA = new Issuer("RS256");
  private static final Issuer EDWARDS = new Issuer("EdDSA");
  private static final byte[] SECRET = "thirty-two bytes, for this test.".getBytes(UTF_8);
  private static final long LATER = Instant.parse("2200-01-01T00:00:00Z").getEpochSecond();

  private static final FakeEngine engine = new FakeEngine();
  private static TestServer server;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    String shared = "{'kty':'oct','alg':'HS256','k':'" + Issuer.base64(SECRET) + "'}";
    String exported =
        EDWARDS.jwk().replace("{", "{'alg':'Ed25519','key_ops':['verify'],'ext':true,");
    String keys = String.join(",", SITE.jwk(), RSA.jwk(), exported, shared);
    Path file = folder.resolve("keys.json");
    // Notepad may begin a file with a byte-order mark.
    Files.writeString(file, Wire.quoted("\uFEFF{'keys':[" + keys + "]}\r\n"));
    server =
        new TestServer(
            engine,
            "twinexp.operator=a",
            "twinexp.access.token-keys=" + file,
            "twinexp.access.origins=" + ORIGIN,
            "twinexp.queue.max-wait=100s",
            "twinexp.budget.burst-seconds=121",
            "twinexp.budget.seconds-per-minute=0.001");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  static Stream<Arguments> badTokens() throws GeneralSecurityException {
    String good = claims("v");
    String signed = SITE.sign(good);
    Issuer stranger = new Issuer("ES256");
    return Stream.of(
        arguments("", "needs a token"),
        arguments("secret", "well-formed"),
        arguments(Issuer.unsigned("null", good) + ".AA", "well-formed"),
        arguments(Issuer.unsigned("[".repeat(4000), good) + ".AA", "well-formed"),
        arguments(Issuer.unsigned("{'alg':'none'}", good) + ".", "signed JWT"),
        arguments(Issuer.unsigned("{'alg':'nOne'}", good) + ".AA", "signed"),
        arguments(signed.replaceFirst("[^.]+$", ""), "signed JWT"),
        arguments(signed.replaceFirst("[^.]+$", Issuer.base64(new byte[64])), "not signed by"),
        arguments(
            signed.replace(payload(signed), payload(SITE.sign(claims("w")))), "not signed by"),
        arguments(stranger.sign(good), "not signed by"),
        arguments(new Issuer("EdDSA").sign(good), "not signed by"),
        arguments(stranger.sign(",'jwk':" + stranger.jwk(), good), "not signed by"),
        arguments(hmac(RSA.publicKey(), good), "not signed by"),
        arguments(SITE.sign(",'crit':['x'],'x':1", good), "not signed by"),
        arguments(EDWARDS.sign(",'crit':['x'],'x':1", good), "not signed by"),
        arguments(SITE.sign(good.replace("'a'", "'b'")), "aud"),
        arguments(SITE.sign(good.replace("aud", "x")), "aud"),
        arguments(SITE.sign(good.replace("exp", "x")), "no exp"),
        arguments(
            SITE.sign(good.replace("" + LATER, "" + (Instant.now().getEpochSecond() - 1))),
            "expired"),
        arguments(SITE.sign(good.replace("" + LATER, LATER + "000")), "in seconds"),
        arguments(SITE.sign(good.replace("{", "{'nbf':" + LATER + ",")), "not valid yet"),
        arguments(SITE.sign(good.replace("sub", "x")), "no sub"),
        arguments(SITE.sign(claims("")), "no sub"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("badTokens")
  void aBadTokenGetsA401ThatAPageCanReadOnEveryRoute(String token, String cause) {
    for (Route route : Route.values()) {
      String path = route == Route.MODEXP ? Wire.MODEXP : "/api/v1/" + route.lastName();
      var request = server.request(path, "Origin", ORIGIN, "Content-Type", "application/json");
      if (!token.isEmpty()) {
        request.header("Authorization", "Bearer " + token);
      }

      Answer answer = TestServer.send(request.POST(BodyPublishers.ofString(SMALL)));

      assertThat(answer.problem(401)).contains(cause).doesNotContain("secret", "eyJ");
      assertThat(answer.header("Access-Control-Allow-Origin")).isEqualTo(ORIGIN);
      assertThat(answer.header("WWW-Authenticate"))
          .isEqualTo(token.isEmpty() ? "Bearer" : "Bearer error=\"invalid_token\"");
    }
  }

  /** The Ed25519 key is as WebCrypto exports it, and the token says EdDSA. */
  @Test
  void eachKindOfKeyAdmitsATokenWithThisOperatorAmongItsAudience() throws GeneralSecurityException {
    String claims =
        "{'aud':['x','a'],'sub':'v','nbf':%d,'exp':%d}"
            .formatted(Instant.now().getEpochSecond() + 30, LATER);
    for (String token :
        List.of(
            SITE.sign(",'kid':'1'", claims),
            RSA.sign(claims),
            EDWARDS.sign(claims),
            hmac(SECRET, claims))) {
      assertThat(server.post(BATCH, SMALL, "Authorization", "bearer " + token).text())
          .isEqualTo(SMALL_ANSWER);
    }
  }

  @Test
  void theTokenIsCheckedBeforeTheBodyIsSent() throws IOException {
    try (RawClient client = new RawClient(server.port())) {
      client.send(RawClient.head(BATCH, "Content-Length: 1000000"));

      assertThat(client.readAnswer()).startsWith("HTTP/1.1 401");
    }
  }

  @Test
  void preflightsInfoAndProbesNeedNoToken() {
    Answer preflight =
        TestServer.send(
            server
                .request(BATCH, "Origin", ORIGIN, "Access-Control-Request-Headers", "authorization")
                .method("OPTIONS", BodyPublishers.noBody()));

    assertThat(preflight.header("Access-Control-Allow-Headers")).isEqualTo("authorization");
    assertThat(server.get("/api/v1/info").status()).isEqualTo(200);
    assertThat(server.get("/readyz").status()).isEqualTo(200);
  }

  @Test
  void aFloodFromOneSubjectTakesNeitherTheQueueNorTheBudgetOfOthers() throws Exception {
    for (int round = 0; round < 2; round++) {
      try (RawClient flooder = sendHeavy("flooder")) {
        Running job = engine.nextHeavyJob();
        for (int i = 0; i < 20; i++) {
          assertThat(post("flooder", HEAVY).problem(429)).contains("subject", "queue");
        }
        computeHeavy("neighbour " + round);
        job.finish();
        assertThat(flooder.readAnswer()).startsWith("HTTP/1.1 200");
      }
    }

    assertThat(post("flooder", HEAVY).problem(429)).contains("subject", "budget");
    computeHeavy("neighbour");
  }

  @Test
  void abandonedWorkIsRefunded() throws Exception {
    for (int i = 0; i < 3; i++) {
      RawClient client = sendHeavy("restless");
      engine.nextHeavyJob();
      client.close();
      server.awaitIdle();
    }

    computeHeavy("restless");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `` | {'keys':[]}                            | needs twinexp.operator
          a  |                                        | readable file
          a  | -----BEGIN PUBLIC KEY----- secret      | must name a JWK Set
          a  | {'kty':'oct','k':'secret'}             | must name a JWK Set
          a  | {'keys':[]}                            | no key
          a  | {'keys':[{'kty':'oct','k':'secret'}]}  | HMAC from 256 bits
          """)
  void badKeysStopTheStart(String operator, String keys, String cause, @TempDir Path folder)
      throws IOException {
    Path file = folder.resolve("keys.json");
    if (keys != null) {
      Files.writeString(file, Wire.quoted(keys));
    }
    Access access = new Access(List.of(), List.of(), List.of(), file.toString());

    assertThatThrownBy(
            () -> Clients.of(access, new Budget(1, null, List.of()), new Identity(operator)))
        .hasMessageContainingAll("twinexp.access.token-keys", cause)
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  static Stream<String> keysOfOtherKinds() {
    String point = "'x':'" + Issuer.base64(new byte[32]) + "'}";
    return Stream.of(
        "{'kty':'EC','crv':'secp256k1','x':'eb5mfvncu6xVoGKVzocLBwKb_NstzijZWfKBWxb4F5g','y':'SDradyajxGVdpPv8DhEIqP0XtEimhVQZnEfQj_sQ1Lg'}",
        "{'kty':'OKP','crv':'Ed448','x':'" + Issuer.base64(new byte[57]) + "'}",
        "{'kty':'OKP','crv':'X25519'," + point,
        "{'kty':'AKP'," + point,
        "{'kty':'oct','k':'secret'}",
        RSA.jwk().replace("{", "{'key_ops':['audit'],"),
        RSA.jwk().replace("{", "{'key_ops':['encrypt'],"),
        RSA.jwk().replace("{", "{'use':'enc',"),
        RSA.jwk().replace("{", "{'alg':'RSA-OAEP-256',"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("keysOfOtherKinds")
  void aKeyOfAnotherKindIsIgnoredAndNamed(String other, @TempDir Path folder) throws IOException {
    String keys = "{'keys':[" + SITE.jwk() + "," + other.replace("{", "{'kid':'odd',") + "]}";
    Path file = Files.writeString(folder.resolve("keys.json"), Wire.quoted(keys));
    var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("org.twinexp.http");
    var log = new ListAppender<ILoggingEvent>();
    log.start();
    logger.addAppender(log);
    Access access = new Access(List.of(), List.of(), List.of(), file.toString());

    Clients clients = Clients.of(access, new Budget(1, null, List.of()), new Identity("a"));

    logger.detachAppender(log);
    assertThat(log.list)
        .map(ILoggingEvent::getFormattedMessage)
        .filteredOn(line -> line.contains("ignored"))
        .singleElement()
        .asString()
        .contains("keys[1] (kid: odd)")
        .doesNotContain("secret");
    assertThat(clients.identify(bearing(SITE.sign(claims("v")))).key()).isEqualTo("v");
    assertThatThrownBy(() -> clients.identify(bearing(RSA.sign(claims("v")))))
        .hasMessageContaining("not signed by");
  }

  /** Returns a request whose every header is this token. */
  private static HttpServletRequest bearing(String token) {
    return (HttpServletRequest)
        Proxy.newProxyInstance(
            TokenTest.class.getClassLoader(),
            new Class<?>[] {HttpServletRequest.class},
            (proxy, method, arguments) -> "Bearer " + token);
  }

  private static void computeHeavy(String subject) throws Exception {
    try (RawClient client = sendHeavy(subject)) {
      engine.nextHeavyJob().finish();
      assertThat(client.readAnswer()).startsWith("HTTP/1.1 200");
    }
  }

  private static RawClient sendHeavy(String subject) throws IOException {
    String headers =
        "Authorization: Bearer %s\r\nContent-Length: %d"
            .formatted(SITE.sign(claims(subject)), HEAVY.length());
    return new RawClient(server.port()).send(RawClient.head(BATCH, headers) + HEAVY);
  }

  private static Answer post(String subject, String body) {
    return server.post(BATCH, body, "Authorization", "Bearer " + SITE.sign(claims(subject)));
  }

  private static String claims(String subject) {
    return "{'aud':'a','sub':'%s','exp':%d}".formatted(subject, LATER);
  }

  private static String payload(String token) {
    return token.split("\\.", -1)[1];
  }

  private static String hmac(byte[] key, String claims) throws GeneralSecurityException {
    String signed = Issuer.unsigned("{'alg':'HS256'}", claims);
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return signed + "." + Issuer.base64(mac.doFinal(signed.getBytes(UTF_8)));
  }
}

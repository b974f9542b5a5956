package org.twinexp.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.twinexp.http.FakeEngine.HEAVY;
import static org.twinexp.http.TestServer.await;
import static org.twinexp.http.Wire.BATCH;
import static org.twinexp.http.Wire.FIXED_BASE;
import static org.twinexp.http.Wire.SMALL;
import static org.twinexp.http.Wire.SMALL_ANSWER;

import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.twinexp.http.FakeEngine.Running;
import org.twinexp.http.TestServer.Answer;

/** Clients that ask too much, keep silent or leave. No time-out comes to the server's aid. */
class OverloadTest extends FakeEngineFixture {
  OverloadTest() {
    super(
        "twinexp.limits.operand-bits=49152",
        "twinexp.limits.body-bytes=20MB",
        "twinexp.queue.max-bytes=48MB",
        "twinexp.timeouts.stall=1h",
        "twinexp.timeouts.work=1h");
  }

  @ParameterizedTest
  @ValueSource(strings = {"close", "reset", "chunked", "fixed-base"})
  void workStopsWhenTheClientLeaves(String how) throws Exception {
    double before = server.refusals("client_left");
    RawClient client =
        connect()
            .send(
                switch (how) {
                  case "chunked" -> RawClient.chunked(BATCH, HEAVY);
                  case "fixed-base" -> RawClient.request(FIXED_BASE, HEAVY);
                  default -> RawClient.request(BATCH, HEAVY);
                });
    Running job = engine.nextHeavyJob();

    if (how.equals("reset")) {
      client.reset();
    } else {
      client.close();
    }

    server.awaitIdle();
    assertThat(job.outcome()).isCancelled();
    assertThat(server.refusals("client_left")).isEqualTo(before + 1);
  }

  @Test
  void aFullQueueShedsBulkJobsAndServesSmallOnes() throws Exception {
    RawClient bulk = connect().send(RawClient.request(BATCH, HEAVY));
    Running job = engine.nextHeavyJob();

    Answer shed = server.post(BATCH, HEAVY);
    Answer small = server.post(BATCH, SMALL);

    assertThat(shed.problem(503)).contains("queue");
    assertThat(Integer.parseInt(shed.header("Retry-After"))).isBetween(1, 30);
    assertThat(shed.header("Access-Control-Expose-Headers")).isEqualTo("Retry-After");
    assertThat(small.text()).isEqualTo(SMALL_ANSWER);
    assertThat(bulk.hasAnswer()).isFalse();

    job.finish();

    assertThat(bulk.readAnswer()).endsWith(Wire.quoted("{'results':['8']}"));
    assertThat(server.meter("twinexp.queue.work.seconds")).isZero();
  }

  @Test
  void aJobThatFailsGetsA500ThatQuotesNothing() throws Exception {
    RawClient client = connect().send(RawClient.request(BATCH, HEAVY));
    expectedFailures++;

    engine.nextHeavyJob().outcome().completeExceptionally(new IllegalStateException("c0ffee"));

    assertThat(client.readAnswer()).contains("HTTP/1.1 500", "its log").doesNotContain("c0ffee");
  }

  @Test
  void silentSendersHoldNoThread() throws IOException {
    List<RawClient> senders = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      // The one byte shows, in the bytes in flight, that the server has begun to read the body.
      double before = server.meter("twinexp.queue.bytes");
      senders.add(connect().send(RawClient.head(BATCH, "Content-Length: 9") + " "));
      await(() -> server.meter("twinexp.queue.bytes") > before);
      RawClient astray = connect().send(RawClient.head("/elsewhere", "Content-Length: 9"));
      assertThat(astray.readAnswer()).startsWith("HTTP/1.1 404");
      await(() -> threadsInARequest().isEmpty());
    }

    assertThat(server.post(BATCH, SMALL).text()).isEqualTo(SMALL_ANSWER);
    for (RawClient sender : senders) {
      assertThat(sender.hasAnswer()).as("still waited for").isFalse();
    }
  }

  @Test
  void bodiesBeyondTheMemoryAreShedBeforeTheyAreSent() throws IOException {
    String head = RawClient.head(BATCH, "Content-Length: 20000000");
    String megabyte = " ".repeat(1_000_000);
    RawClient first = connect().send(head);
    RawClient second = connect().send(head);
    for (int i = 0; i < 19; i++) {
      first.send(megabyte);
      second.send(megabyte);
    }
    await(() -> server.meter("twinexp.queue.bytes") >= 30_000_000);

    assertThat(connect().send(head).readAnswer())
        .contains("HTTP/1.1 503", "Retry-After: ", "bytes in flight");
    assertThat(server.post(BATCH, SMALL).text()).isEqualTo(SMALL_ANSWER);
  }

  @Test
  void aSmallRequestWithResultsBeyondTheMemoryIsRefused() {
    BigInteger modulus = Wire.oddModulus(new Random(3), 16384);
    List<BigInteger> exponents = Collections.nCopies(50_000, BigInteger.ONE);

    assertThat(
            server
                .post(FIXED_BASE, Wire.json(Wire.fixedBase(modulus, BigInteger.TEN, exponents)))
                .problem(413))
        .contains("bytes in flight");
  }

  @Test
  void anOversizedBodyIsRefusedOnItsHeaders() throws IOException {
    RawClient client = connect().send(RawClient.head(BATCH, "Content-Length: 99999999999"));

    assertThat(client.readAll()).contains("HTTP/1.1 413", "bodyBytes is 20971520");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOversizedChunkedBodyIsRefused(boolean ends) throws IOException {
    RawClient client = connect().send(RawClient.head(BATCH, "Transfer-Encoding: chunked"));

    client.send(RawClient.chunk(" ".repeat((20 << 20) + 1)) + (ends ? RawClient.chunk("") : ""));

    assertThat(client.readAll()).contains("HTTP/1.1 413", "bodyBytes");
  }

  @Test
  void aBrokenChunkIsNeverAnswered200() throws IOException {
    RawClient client = connect().send(RawClient.head(BATCH, "Transfer-Encoding: chunked"));

    client.send(RawClient.chunk(SMALL) + "nonsense\r\n");

    assertThat(client.readAll()).matches("(?s)|HTTP/1.1 400.*");
  }

  @Test
  void leavingInTheMiddleOfABodyOrAnAnswerFreesEverything() throws IOException {
    RawClient reader = connect().send(requestForLongAnswer());
    assertThat(reader.readThrough("modexps")).startsWith("HTTP/1.1 200");
    RawClient sender = connect().send(RawClient.head(BATCH, "Content-Length: 999") + SMALL);

    reader.close();
    sender.close();

    server.awaitIdle();
  }

  @Test
  void eachOfManyClientsGetsItsOwnAnswerWhileOthersLeave() throws Exception {
    List<Callable<Void>> callers = new ArrayList<>();
    for (int seed = 0; seed < 8; seed++) {
      Random random = new Random(seed);
      callers.add(() -> callAndLeave(random));
    }
    ExecutorService threads = Executors.newFixedThreadPool(callers.size());
    try {
      for (Future<Void> caller : threads.invokeAll(callers)) {
        caller.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  /** Makes a few calls on each of many connections, and leaves each within a last request. */
  private Void callAndLeave(Random random) throws IOException {
    for (int connection = 0; connection < 25; connection++) {
      try (RawClient client = new RawClient(server.port())) {
        String request = "";
        for (int call = 0; call < 4; call++) {
          BigInteger base = new BigInteger(60, random);
          BigInteger modulus = Wire.oddModulus(random, 64);
          String body = Wire.json(Wire.fixedBase(modulus, base, List.of(BigInteger.TEN)));
          request =
              random.nextBoolean()
                  ? RawClient.request(FIXED_BASE, body)
                  : RawClient.chunked(FIXED_BASE, body);
          assertThat(client.send(request).readAnswer())
              .endsWith("[\"" + base.modPow(BigInteger.TEN, modulus).toString(16) + "\"]}");
        }
        client.send(request.substring(0, request.length() - 20 * random.nextInt(2)));
        if (random.nextBoolean()) {
          client.reset();
        }
      }
    }
    return null;
  }

  /** Returns the other threads that are in Tomcat's request handling, or in the server's. */
  private static List<String> threadsInARequest() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> thread.getKey() != Thread.currentThread())
        .filter(thread -> Stream.of(thread.getValue()).anyMatch(OverloadTest::handlesRequests))
        .map(thread -> thread.getKey().getName())
        .toList();
  }

  private static boolean handlesRequests(StackTraceElement frame) {
    return Stream.of("org.apache.coyote.", "org.twinexp.http.")
        .anyMatch(frame.getClassName()::startsWith);
  }
}

package org.twinexp.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.twinexp.http.FakeEngine.HEAVY;
import static org.twinexp.http.TestServer.pause;
import static org.twinexp.http.Wire.BATCH;
import static org.twinexp.http.Wire.SMALL;
import static org.twinexp.http.Wire.SMALL_ANSWER;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.twinexp.http.FakeEngine.Running;

/** Clients that stall, and work that takes too long. Only here does time have to pass. */
class TimeoutTest extends FakeEngineFixture {
  TimeoutTest() {
    super("twinexp.timeouts.stall=700ms", "twinexp.timeouts.work=2s");
  }

  @Test
  void workStopsAtTheDeadlineAndAPipelinedRequestIsNoDeparture() throws Exception {
    RawClient client = connect().send(RawClient.request(BATCH, HEAVY));
    Running job = engine.nextHeavyJob();

    client.send(RawClient.request(BATCH, SMALL));

    assertThat(client.readAnswer()).contains("HTTP/1.1 503", "Retry-After: ", "deadline");
    assertThat(job.outcome()).isCancelled();
    server.awaitIdle();
  }

  @Test
  void aBodyThatDripsIsCutOff() throws IOException {
    RawClient client = connect().send(RawClient.head(BATCH, "Content-Length: 100"));

    for (int i = 0; i < 99 && !client.hasAnswer(); i++) {
      client.send(" ");
      pause(100);
    }

    assertThat(client.hasAnswer()).isTrue();
    assertThat(client.readAll()).contains("HTTP/1.1 408", "too slowly");
  }

  @Test
  void aSteadyBodyMayTakeLongerThanAStall() throws IOException {
    String padding = " ".repeat(4000);
    int length = 15 * padding.length() + SMALL.length();
    RawClient client = connect().send(RawClient.head(BATCH, "Content-Length: " + length));

    for (int i = 0; i < 15; i++) {
      client.send(padding);
      pause(80);
    }

    assertThat(client.send(SMALL).readAnswer()).endsWith(SMALL_ANSWER);
  }

  @Test
  void headersThatDripAreCutOff() throws IOException {
    RawClient client = connect().send("POST " + BATCH + " HTTP/1.1\r\nX-Slow: ");

    assertThatIOException()
        .isThrownBy(
            () -> {
              for (int i = 0; i < 100; i++) {
                client.send("x");
                pause(100);
              }
            });
  }

  @Test
  void silentSendersAreCutOff() throws IOException {
    for (int i = 0; i < 100; i++) {
      connect().send(RawClient.head(i % 2 == 0 ? BATCH : "/elsewhere", "Content-Length: 9"));
    }

    for (int i = 0; i < 100; i++) {
      assertThat(clients.get(i).readAll()).startsWith(i % 2 == 0 ? "HTTP/1.1 408" : "HTTP/1.1 404");
    }
  }
}

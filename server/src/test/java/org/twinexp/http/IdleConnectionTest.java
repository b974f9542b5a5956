package org.twinexp.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.twinexp.http.FakeEngine.HEAVY;
import static org.twinexp.http.Wire.BATCH;
import static org.twinexp.http.Wire.SMALL;
import static org.twinexp.http.Wire.SMALL_ANSWER;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.twinexp.http.FakeEngine.Running;

/** Connections between two requests, on a server that has room for sixteen. */
class IdleConnectionTest extends FakeEngineFixture {
  /** How long Chromium keeps an idle connection. Firefox keeps it for 115 seconds. */
  private static final int BROWSER_SECONDS = 300;

  private static final String REQUEST = RawClient.request(BATCH, SMALL);

  IdleConnectionTest() {
    super("twinexp.timeouts.stall=500ms", "server.tomcat.max-connections=16");
  }

  @Test
  void theServerAndItsProxyKeepAConnectionLongerThanBrowsersDo() throws IOException {
    String answer =
        connect().send(REQUEST.replace("Host:", "Connection: keep-alive\r\nHost:")).readAnswer();
    String proxy = Files.readString(Path.of("deploy/nginx/twinexp.conf"));

    assertThat(number(answer, "Keep-Alive: timeout=")).isGreaterThan(BROWSER_SECONDS);
    assertThat(number(proxy, "server \\{.*keepalive_timeout ")).isGreaterThan(BROWSER_SECONDS);
  }

  @Test
  void anIdleConnectionOutlastsOneThatStallsInItsNextRequest() throws IOException {
    RawClient idle = answered();
    TestServer.pause(500);
    RawClient stalled = answered().send("POST " + BATCH + " HTTP/1.1\r\nX-Slow: ");

    assertThat(stalled.readAll()).doesNotContain("200");
    assertThat(idle.send(REQUEST).readAnswer()).endsWith(SMALL_ANSWER);
  }

  @Test
  void theLongestIdleGiveWayToNewVotersAndBusyOnesStay() throws Exception {
    RawClient busy = connect().send(RawClient.request(BATCH, HEAVY));
    Running job = engine.nextHeavyJob();
    RawClient oldest = answered();
    TestServer.pause(20);

    for (int i = 0; i < 20; i++) {
      answered();
    }

    assertThat(oldest.readAll()).isEmpty();
    assertThat(clients.get(clients.size() - 10).send(REQUEST).readAnswer()).endsWith(SMALL_ANSWER);
    job.finish();
    assertThat(busy.readAnswer()).startsWith("HTTP/1.1 200");
  }

  private RawClient answered() throws IOException {
    RawClient client = connect().send(REQUEST);
    assertThat(client.readAnswer()).endsWith(SMALL_ANSWER);
    return client;
  }

  private static int number(String text, String before) {
    return Integer.parseInt(text.replaceFirst("(?s).*" + before + "(\\d+).*", "$1"));
  }
}

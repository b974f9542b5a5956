package org.twinexp.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RehearsalTest {
  @Test
  void everyKindOfRequestIsAnsweredHoweverShortTheTime() throws IOException {
    assertThat(Rehearsal.run(new FakeEngine(), Duration.ZERO)).isEqualTo(40);
  }

  @Test
  void itIgnoresTheOperatorsLimitsAndLeavesNoTrace() throws IOException {
    String[] settings = {
      "twinexp.warm-up=1ms",
      "twinexp.limits.items=1",
      "management.endpoints.web.exposure.include=prometheus"
    };
    try (ServerProcess server =
        new ServerProcess(List.of("-Dtwinexp.access.moduli=65"), settings)) {
      URI metrics = URI.create("http://127.0.0.1:" + server.port() + "/actuator/prometheus");

      assertThat(server.log()).contains("Warmed up with").containsOnlyOnce("Tomcat started");
      assertThat(TestServer.send(HttpRequest.newBuilder(metrics)).text().lines())
          .filteredOn(line -> line.matches("twinexp_(powers|work|cache|refusals).*"))
          .isNotEmpty()
          .allMatch(line -> line.endsWith(" 0.0"));
    }
  }
}

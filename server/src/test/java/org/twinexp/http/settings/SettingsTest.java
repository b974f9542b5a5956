package org.twinexp.http.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;

class SettingsTest {
  @EnableConfigurationProperties({
    Limits.class,
    Queue.class,
    Timeouts.class,
    Budget.class,
    Access.class
  })
  static class Groups {}

  /** Each of the failures below would log a warning. */
  @BeforeAll
  static void beQuiet() {
    LoggingSystem.get(SettingsTest.class.getClassLoader())
        .setLogLevel(AnnotationConfigApplicationContext.class.getName(), LogLevel.ERROR);
  }

  @ParameterizedTest
  @CsvSource({
    "twinexp.limits.modulus-bits, 0",
    "twinexp.limits.operand-bits, 2000000",
    "twinexp.limits.items, -1",
    "twinexp.limits.body-bytes, lots",
    "twinexp.limits.work-seconds, NaN",
    "twinexp.queue.max-wait, -1s",
    "twinexp.queue.max-bytes, 100TB",
    "twinexp.timeouts.work, 60",
    "twinexp.timeouts.stall, 0s",
    "twinexp.budget.seconds-per-minute, 0",
    "twinexp.budget.burst-seconds, 59",
    "twinexp.budget.exempt, localhost",
    "twinexp.access.trusted-proxies, 10.0.0.0/33",
    "twinexp.access.origins, vote.example",
    "twinexp.access.origins, https://vote.example/ballot",
    "twinexp.access.moduli, modp3072"
  })
  void aBadSettingIsNamedAtStart(String name, String value) {
    assertThatThrownBy(() -> bind(name, value)).hasStackTraceContaining(name);
  }

  @Test
  void theBurstFollowsTheWorkLimit() {
    assertThat(bind("twinexp.limits.work-seconds", "500")).isEqualTo(1000);
  }

  @Test
  void anUnnamedOperatorIsDifferentInEachServer() {
    assertThat(new Identity("").orRandom()).isNotEqualTo(new Identity("").orRandom());
  }

  /** Binds and checks as the server does, and returns the budget's burst. */
  private static double bind(String name, String value) {
    try (var context = new AnnotationConfigApplicationContext()) {
      context
          .getEnvironment()
          .getPropertySources()
          .addFirst(new MapPropertySource("test", Map.of(name, value)));
      context.register(Groups.class);
      context.refresh();
      Limits limits = context.getBean(Limits.class);
      context.getBean(Access.class).allowedModuli(limits);
      return context.getBean(Budget.class).burst(limits);
    }
  }
}

package org.twinexp.http.settings;

import static org.twinexp.http.settings.Rules.require;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** How long a request may take. */
@ConfigurationProperties("twinexp.timeouts")
public record Timeouts(
    @DefaultValue("120s") Duration work,
    @DefaultValue("10s") Duration stall,
    @DefaultValue("2KB") DataSize minBytesPerSecond) {
  public Timeouts {
    requireSensible("work", work);
    requireSensible("stall", stall);
    require(minBytesPerSecond.toBytes() > 0, "timeouts.min-bytes-per-second must be positive");
  }

  private static void requireSensible(String name, Duration timeout) {
    require(
        timeout.compareTo(Duration.ofMillis(100)) >= 0
            && timeout.compareTo(Duration.ofDays(1)) <= 0,
        "timeouts.%s must be between 100ms and 1d, and was read as %d ms"
            .formatted(name, timeout.toMillis()));
  }
}

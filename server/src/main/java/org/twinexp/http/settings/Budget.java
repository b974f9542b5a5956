package org.twinexp.http.settings;

import static org.twinexp.http.settings.Rules.require;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** What one client may use, in seconds of one core. */
@ConfigurationProperties("twinexp.budget")
public record Budget(
    @DefaultValue("30") double secondsPerMinute,
    @Nullable Double burstSeconds,
    @DefaultValue({"127.0.0.0/8", "::1"}) List<String> exempt) {
  public Budget {
    require(
        secondsPerMinute >= 0.001 && secondsPerMinute <= 60_000,
        "budget.seconds-per-minute must be between 0.001 and 60000");
    Networks.parse(exempt, "budget.exempt");
  }

  /** Returns the most seconds that a client can save up. */
  public double burst(Limits limits) {
    double burst = burstSeconds == null ? 2 * limits.workSeconds() : burstSeconds;
    require(
        burst >= limits.workSeconds(),
        "budget.burst-seconds must be at least twinexp.limits.work-seconds");
    return burst;
  }

  public Networks exemptNetworks() {
    return Networks.parse(exempt, "budget.exempt");
  }
}

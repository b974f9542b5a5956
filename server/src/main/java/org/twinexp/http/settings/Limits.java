package org.twinexp.http.settings;

import static org.twinexp.http.settings.Rules.require;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** What one request may ask for. */
@ConfigurationProperties("twinexp.limits")
public record Limits(
    @DefaultValue("16384") int modulusBits,
    @DefaultValue("32768") int operandBits,
    @DefaultValue("100000") int items,
    @DefaultValue("32MB") DataSize bodyBytes,
    @DefaultValue("60") double workSeconds) {
  /** A failed allocation inside GMP aborts the process, so no setting lifts sizes above this. */
  private static final int MOST_BITS = 1 << 20;

  public Limits {
    require(
        modulusBits > 0 && modulusBits <= MOST_BITS,
        "limits.modulus-bits must be between 1 and " + MOST_BITS);
    require(
        operandBits > 0 && operandBits <= MOST_BITS,
        "limits.operand-bits must be between 1 and " + MOST_BITS);
    require(items > 0, "limits.items must be positive");
    require(bodyBytes.toBytes() > 0, "limits.body-bytes must be positive");
    require(
        workSeconds > 0 && Double.isFinite(workSeconds), "limits.work-seconds must be positive");
  }
}

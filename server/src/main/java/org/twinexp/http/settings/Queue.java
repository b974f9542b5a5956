package org.twinexp.http.settings;

import static org.twinexp.http.settings.Rules.require;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** What all requests together may hold. */
@ConfigurationProperties("twinexp.queue")
public record Queue(@DefaultValue("20s") Duration maxWait, @Nullable DataSize maxBytes) {
  public Queue {
    require(!maxWait.isNegative(), "queue.max-wait must not be negative");
    if (maxBytes != null) {
      require(
          maxBytes.toMegabytes() >= 1 && maxBytes.toBytes() <= Runtime.getRuntime().maxMemory() / 2,
          "queue.max-bytes must be between 1MB and half of the heap, and was read as %d bytes"
              .formatted(maxBytes.toBytes()));
    }
  }

  /** Returns the most bytes in flight. */
  public long bytes() {
    return maxBytes == null ? Runtime.getRuntime().maxMemory() / 4 : maxBytes.toBytes();
  }
}

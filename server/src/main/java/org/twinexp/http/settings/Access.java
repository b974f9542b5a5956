package org.twinexp.http.settings;

import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** Who may ask, and for what. */
@ConfigurationProperties("twinexp.access")
public record Access(
    @DefaultValue("*") List<String> origins,
    @DefaultValue List<String> moduli,
    @DefaultValue List<String> trustedProxies,
    @Nullable String tokenKeys) {
  public Access {
    origins =
        origins.stream()
            .map(Origins::normalize)
            .flatMap(origin -> Origins.spellings(origin).stream())
            .toList();
    Networks.parse(trustedProxies, "access.trusted-proxies");
    tokenKeys = tokenKeys == null || tokenKeys.isBlank() ? null : tokenKeys.strip();
  }

  /** Returns the allowed moduli. An empty set allows all. */
  public Set<BigInteger> allowedModuli(Limits limits) {
    return AllowedModuli.read(moduli, limits, warning -> {});
  }

  public Networks proxyNetworks() {
    return Networks.parse(trustedProxies, "access.trusted-proxies");
  }
}

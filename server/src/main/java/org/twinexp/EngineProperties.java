package org.twinexp;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;
import org.twinexp.backend.BackendChoice;
import org.twinexp.engine.EngineSettings;
import org.twinexp.engine.tables.FixedBaseChoice;
import org.twinexp.engine.tables.KnownBase;
import org.twinexp.http.settings.HexSetting;

/** The engine's settings as an operator writes them. */
@ConfigurationProperties("twinexp")
record EngineProperties(
    @DefaultValue("auto") BackendChoice backend,
    @Nullable Integer threads,
    @DefaultValue("3s") Duration warmUp,
    @DefaultValue("auto") FixedBaseChoice fixedBaseMethod,
    @DefaultValue Cache cache) {

  record Cache(@DefaultValue("256MB") DataSize size, @DefaultValue List<Base> bases) {}

  record Base(@Nullable String modulus, @Nullable String base, @Nullable Integer exponentBits) {}

  EngineSettings settings() {
    return new EngineSettings(
        Objects.requireNonNullElse(threads, Runtime.getRuntime().availableProcessors()),
        fixedBaseMethod,
        cache.size().toBytes());
  }

  List<KnownBase> knownBases() {
    List<KnownBase> known = new ArrayList<>();
    for (Base entry : cache.bases()) {
      try {
        BigInteger modulus = hex("modulus", entry.modulus());
        int bits = Objects.requireNonNullElse(entry.exponentBits(), modulus.bitLength());
        known.add(new KnownBase(modulus, hex("base", entry.base()), bits));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "twinexp.cache.bases[" + known.size() + "]: " + e.getMessage(), e);
      }
    }
    return known;
  }

  private static BigInteger hex(String name, @Nullable String text) {
    BigInteger number = text == null ? null : HexSetting.read(text);
    if (number == null) {
      throw new IllegalArgumentException("the " + name + " must be given in hex");
    }
    return number;
  }
}

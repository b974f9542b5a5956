package org.twinexp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.twinexp.backend.BackendChoice;
import org.twinexp.backend.RealBackend;
import org.twinexp.backend.UnavailableException;
import org.twinexp.engine.Engine;
import org.twinexp.engine.tables.FixedBaseChoice;

/** The engine's settings, from their names to a running engine. */
class ApplicationTest {
  @ParameterizedTest
  @ValueSource(strings = {"ifma", "fma", "gmp"})
  void aNamedBackEndIsUsedOrTheReasonGiven(String name) {
    try {
      BackendChoice.valueOf(name.toUpperCase(Locale.ROOT)).pick(RealBackend.gmp());
      assertThat(backend("backend=" + name)).isEqualTo(name);
    } catch (UnavailableException reason) {
      assertThatThrownBy(() -> backend("backend=" + name))
          .hasMessageContaining(reason.getMessage());
    }
  }

  @Test
  void settingsReachTheEngine() {
    assertThat(bind("fixed-base-method=m0m1").settings().fixedBaseMethod())
        .isEqualTo(FixedBaseChoice.M0M1);
    String settings =
        "threads=3;cache.size=1MB;cache.bases[0].modulus=0xFFFF FFFB;cache.bases[0].base=2";
    try (Engine engine = new Application().engine(bind(settings))) {
      assertThat(engine.statistics().threads()).isEqualTo(3);
      assertThat(engine.statistics().cache().tables()).isBetween(2L, 4L);
      assertThat(engine.statistics().cache().bytes()).isBetween(1L, 1L << 19);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "threads=0, twinexp.threads",
    "cache.size=-1MB, twinexp.cache.size",
    "cache.bases[0].modulus=17, twinexp.cache.bases[0]: the base",
    "cache.bases[0].modulus=xyz;cache.bases[0].base=2, twinexp.cache.bases[0]: the modulus",
    "cache.bases[0].modulus=0;cache.bases[0].base=2, twinexp.cache.bases[0]: the modulus",
    "cache.bases[0].modulus=7;cache.bases[0].base=2;cache.bases[0].exponent-bits=0, exponent-bits"
  })
  void anInvalidSettingIsNamed(String settings, String message) {
    assertThatThrownBy(() -> backend(settings)).hasMessageContaining(message);
  }

  private static String backend(String settings) {
    try (Engine engine = new Application().engine(bind(settings))) {
      return engine.backend();
    }
  }

  private static EngineProperties bind(String settings) {
    Map<String, String> values =
        Stream.of(("warm-up=0;" + settings).split(";", -1))
            .map(setting -> setting.split("=", 2))
            .collect(Collectors.toMap(pair -> "twinexp." + pair[0], pair -> pair[1]));
    return new Binder(new MapConfigurationPropertySource(values))
        .bindOrCreate("twinexp", EngineProperties.class);
  }
}

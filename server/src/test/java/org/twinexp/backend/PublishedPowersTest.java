package org.twinexp.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.twinexp.algorithm.FixedWindows;
import org.twinexp.lanes.Backend;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Secrecy;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Other projects' answers on each back end's own lanes, whatever the planner would choose. */
class PublishedPowersTest {
  private static final Path DATA = Path.of("../../shared/data");
  private static final List<String> FILES =
      List.of(
          "modexp-boringssl.json",
          "modexp-eip198-2565.json",
          "modexp-swisspost-elgamal.json",
          "known-faults.json");

  @ParameterizedTest
  @EnumSource
  void everyPowerThatTheBackEndServesIsRight(RealBackend real) {
    Backend backend = real.get();
    assumeTrue(Files.exists(DATA), "the published vectors are absent");
    int checked = 0;
    for (String file : FILES) {
      for (JsonNode vector : new JsonMapper().readTree(DATA.resolve(file)).get("cases")) {
        if (!vector.get("r").isNull() && backend.serves(number(vector, "m"))) {
          assertThat(power(backend, vector)).as(vector::toString).isEqualTo(number(vector, "r"));
          checked++;
        }
      }
    }
    assertThat(checked).isGreaterThan(50);
  }

  private static BigInteger power(Backend backend, JsonNode vector) {
    BigInteger m = number(vector, "m");
    BigInteger e = number(vector, "e");
    BigInteger b = e.signum() < 0 ? number(vector, "b").modInverse(m) : number(vector, "b");
    try (Lanes lanes = backend.open(m, Secrecy.BOTH, () -> {})) {
      int length = Math.max(1, e.abs().bitLength());
      return new FixedWindows(4).powers(lanes, List.of(b), List.of(e.abs()), length).get(0);
    }
  }

  private static BigInteger number(JsonNode vector, String field) {
    return new BigInteger(vector.get(field).asString(), 16);
  }
}

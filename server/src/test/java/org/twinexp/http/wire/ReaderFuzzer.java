package org.twinexp.http.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.util.unit.DataSize;
import org.twinexp.engine.IndexedTerm;
import org.twinexp.http.Wire;
import org.twinexp.http.settings.Access;
import org.twinexp.http.settings.Limits;
import tools.jackson.databind.JsonNode;

/**
 * The Jazzer target for both readers; server/scripts/fuzz.sh runs it. The first byte of an input
 * picks the route and the format, and the rest is the body.
 */
public final class ReaderFuzzer {
  private static final int CBOR_BIT = 0x80;

  private static final RequestParser PARSER =
      new RequestParser(
          new Limits(256, 512, 8, DataSize.ofMegabytes(1), 60),
          new Access(List.of(), List.of(), List.of(), null));

  private ReaderFuzzer() {}

  /** Writes the seeds into the folder that the argument names. */
  public static void main(String[] arguments) throws IOException {
    List<byte[]> seeds = seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(Path.of(arguments[0], "seed-" + i), seeds.get(i));
    }
  }

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length > 0) {
      accepts(input);
    }
  }

  /** Throws unless the reader refuses cleanly, or finds the items that Jackson's tree has. */
  static boolean accepts(byte[] input) {
    Route route =
        List.of(Route.values()).get((input[0] & ~CBOR_BIT & 0xff) % Route.values().length);
    Format format = (input[0] & CBOR_BIT) != 0 && route.speaksCbor() ? Format.CBOR : Format.JSON;
    ParsedRequest parsed;
    try {
      parsed =
          PARSER.parse(
              route, format, new ByteArrayInputStream(input, 1, input.length - 1), bytes -> {});
    } catch (Refusal refusal) {
      int status = refusal.reason().status;
      if ((status != 400 && status != 413) || !refusal.detail().matches("[ -~]{10,200}")) {
        throw new AssertionError(status + " " + refusal.detail(), refusal);
      }
      return false;
    }
    JsonNode tree =
        (format == Format.JSON ? Wire.JSON : Wire.CBOR).readTree(input, 1, input.length - 1);
    int items =
        switch (route) {
          case BATCH, PRODUCT, FIXED_BASE -> tree.get("exponents").size();
          case MODEXP -> tree.get("modexps").size();
          case EVALUATE -> tree.get("outputs").valueStream().mapToInt(JsonNode::size).sum();
        };
    if (items != parsed.powers()) {
      throw new AssertionError("the readers disagree on the number of items");
    }
    return true;
  }

  static List<byte[]> seeds() {
    List<BigInteger> numbers = List.of(BigInteger.valueOf(-77), BigInteger.ONE.shiftLeft(200));
    Map<String, Object> request =
        Map.of(
            "modulus",
            BigInteger.valueOf(101),
            "base",
            BigInteger.TWO,
            "bases",
            numbers,
            "exponents",
            numbers,
            "outputs",
            List.of(List.of(new IndexedTerm(0, 1), new IndexedTerm(1, 0)), List.of()),
            "other",
            Map.of("list", List.of(numbers)));
    List<byte[]> seeds = new ArrayList<>();
    for (int route : new int[] {0, 1, 2, 4}) {
      seeds.add(prefixed(route, Wire.json(request).getBytes(UTF_8)));
      seeds.add(prefixed(route | CBOR_BIT, Wire.cbor(request)));
    }
    String famodulus = "{'brief':false,'m':' 0xB','modexps':[{'b':'+2','e':'3','r':[1.5,null]}]}";
    seeds.add(prefixed(3, Wire.quoted(famodulus).getBytes(UTF_8)));
    return seeds;
  }

  private static byte[] prefixed(int selector, byte[] body) {
    byte[] input = new byte[1 + body.length];
    input[0] = (byte) selector;
    System.arraycopy(body, 0, input, 1, body.length);
    return input;
  }
}

package org.twinexp.http;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.twinexp.engine.Formulas;
import org.twinexp.engine.IndexedTerm;
import org.twinexp.lanes.Secrecy;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.cbor.CBORMapper;

/** Requests and answers, converted with none of the server's code. */
public final class Wire {
  public static final JsonMapper JSON = new JsonMapper();
  public static final CBORMapper CBOR = new CBORMapper();

  public static final String BATCH = "/api/v1/batch";
  public static final String PRODUCT = "/api/v1/product";
  public static final String FIXED_BASE = "/api/v1/fixed-base";
  public static final String EVALUATE = "/api/v1/evaluate";
  public static final String MODEXP = "/api/modexp";

  /** A batch, and its answer. */
  static final String SMALL = quoted("{'modulus':'65','bases':['2','3'],'exponents':['a','-1']}");

  static final String SMALL_ANSWER = quoted("{'results':['e','22']}");

  private Wire() {}

  /** Turns single quotes into double ones. */
  public static String quoted(String text) {
    return text.replace('\'', '"');
  }

  public static Map<String, Object> pairs(
      BigInteger modulus, List<BigInteger> bases, List<BigInteger> exponents) {
    return Map.of("modulus", modulus, "bases", bases, "exponents", exponents);
  }

  public static Map<String, Object> fixedBase(
      BigInteger modulus, BigInteger base, List<BigInteger> exponents) {
    return Map.of("modulus", modulus, "base", base, "exponents", exponents);
  }

  public static Map<String, Object> evaluate(Formulas formulas) {
    return Map.of(
        "modulus",
        formulas.modulus(),
        "bases",
        formulas.bases(),
        "exponents",
        formulas.exponents(),
        "outputs",
        formulas.outputs());
  }

  /** Adds the field that says what is secret. */
  public static Map<String, Object> withSecret(Secrecy secrecy, Map<String, Object> request) {
    Map<String, Object> fields = new HashMap<>(request);
    fields.put("secret", secrecy.name().toLowerCase(Locale.ROOT));
    return fields;
  }

  public static String json(Map<String, Object> request) {
    return JSON.writeValueAsString(convert(request, false));
  }

  public static byte[] cbor(Map<String, Object> request) {
    return CBOR.writeValueAsBytes(convert(request, true));
  }

  /** Returns the results, or the one result, of an answer in either format. */
  public static List<BigInteger> results(JsonNode answer) {
    Stream<JsonNode> numbers =
        answer.has("result")
            ? Stream.of(answer.get("result"))
            : answer.get("results").valueStream();
    return numbers.map(Wire::number).toList();
  }

  static BigInteger number(JsonNode node) {
    if (node.isString()) {
      return new BigInteger(node.asString(), 16);
    }
    byte[] bytes = node.binaryValue();
    return new BigInteger(bytes[0] == 0 ? 1 : -1, Arrays.copyOfRange(bytes, 1, bytes.length));
  }

  /** Returns numbers of exactly this length. */
  public static List<BigInteger> random(Random random, int count, int bits) {
    return Stream.generate(() -> new BigInteger(bits, random).setBit(bits - 1))
        .limit(count)
        .toList();
  }

  public static BigInteger oddModulus(Random random, int bits) {
    return random(random, 1, bits).get(0).setBit(0);
  }

  /** Returns a short batch that takes about this many seconds of one core, at the least. */
  static String heavyBatch(double seconds, double secondsPerPower) {
    Random random = new Random(1);
    int count = (int) Math.ceil(seconds / (secondsPerPower * 64));
    return json(
        pairs(oddModulus(random, 6144), random(random, count, 64), random(random, count, 49152)));
  }

  private static Object convert(Object value, boolean binary) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .collect(Collectors.toMap(Map.Entry::getKey, field -> convert(field.getValue(), binary)));
    }
    if (value instanceof List<?> list) {
      return list.stream().map(item -> convert(item, binary)).toList();
    }
    if (value instanceof String) {
      return value;
    }
    if (value instanceof IndexedTerm term) {
      return List.of(term.base(), term.exponent());
    }
    BigInteger number = (BigInteger) value;
    if (!binary) {
      return number.toString(16);
    }
    byte[] magnitude = number.abs().toByteArray();
    byte[] bytes = new byte[1 + magnitude.length];
    bytes[0] = (byte) (number.signum() < 0 ? 1 : 0);
    System.arraycopy(magnitude, 0, bytes, 1, magnitude.length);
    return bytes;
  }
}

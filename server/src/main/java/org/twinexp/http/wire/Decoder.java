package org.twinexp.http.wire;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.twinexp.http.settings.Limits;
import org.twinexp.http.wire.Refusal.Reason;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.dataformat.cbor.CBORFactory;
import tools.jackson.dataformat.cbor.CBORParser;

/**
 * Walks one JSON or CBOR document token by token, and stops at the first thing that is invalid or
 * over a limit. Jackson's messages quote the input, so none of its exceptions leaves this class.
 *
 * <p>Each method reads the value that starts at the current token. A {@code path} names that value
 * in an error, and is worked out only then.
 */
final class Decoder {
  private static final int MOST_DEPTH = 16;
  private static final int MOST_FIELDS = 64;
  private static final int MOST_NAME_LENGTH = 256;
  private static final int MOST_LITERAL_LENGTH = 1000;

  /** The heap that a {@code BigInteger} and the references to it take, beyond its magnitude. */
  static final int NUMBER_OVERHEAD_BYTES = 80;

  /** The tag with which a CBOR file may announce itself (RFC 8949, 3.4.6). */
  private static final int SELF_DESCRIBED_TAG = 55799;

  /** The tags that JavaScript's encoders give a Uint8Array (RFC 8746) and a Map. */
  private static final int BYTE_ARRAY_TAG = 64;

  private static final int MAP_TAG = 259;

  /** Opens documents under one set of limits. */
  static final class Factory {
    private final Limits limits;
    private final Set<BigInteger> moduli;
    private final int mostTokenLength;
    private final JsonFactory json;
    private final CBORFactory cbor;

    /** An empty set of moduli allows all. */
    Factory(Limits limits, Set<BigInteger> moduli) {
      this.limits = limits;
      this.moduli = moduli;
      // Leaves ample room for leading zeros and spaces.
      mostTokenLength = Math.max(limits.modulusBits(), limits.operandBits()) / 4 + 64 * 1024;
      StreamReadConstraints constraints =
          StreamReadConstraints.builder()
              .maxStringLength(mostTokenLength)
              .maxNameLength(MOST_NAME_LENGTH)
              .maxNumberLength(MOST_LITERAL_LENGTH)
              .build();
      json = JsonFactory.builder().streamReadConstraints(constraints).build();
      cbor = CBORFactory.builder().streamReadConstraints(constraints).build();
    }

    /**
     * Reads a whole document.
     *
     * @param memory is told the heap that each number takes, and may refuse it
     * @param root reads the top value
     */
    void read(Format format, InputStream body, LongConsumer memory, Consumer<Decoder> root) {
      TokenMeter meter = new TokenMeter(body, mostTokenLength);
      try (JsonParser parser =
          format == Format.JSON
              ? json.createParser(ObjectReadContext.empty(), body)
              : cbor.createParser(ObjectReadContext.empty(), meter)) {
        Decoder decoder = new Decoder(parser, meter, this, memory);
        if (decoder.next() == null) {
          throw Refusal.invalid("the body is empty");
        }
        root.accept(decoder);
        if (decoder.next() != null) {
          throw Refusal.invalid("the body goes on after its top object");
        }
      } catch (StreamConstraintsException e) {
        throw new Refusal(
            Reason.LIMIT,
            "the body has a field name or another token that is too long (the limits are %d bytes for a name, %d for an unquoted number and %d for a CBOR item)"
                .formatted(MOST_NAME_LENGTH, MOST_LITERAL_LENGTH, mostTokenLength));
      } catch (JacksonException e) {
        throw Refusal.invalid("the body is not well-formed " + format + at(e.getLocation()));
      }
    }

    private static String at(@Nullable TokenStreamLocation location) {
      return location == null || location.getLineNr() < 1
          ? ""
          : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }
  }

  /** Bounds the input for one token: Jackson's CBOR parser does not, for byte strings and tags. */
  private static final class TokenMeter extends FilterInputStream {
    private final int most;
    private int taken;

    TokenMeter(InputStream body, int most) {
      super(body);
      this.most = most;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      if (taken > most) {
        throw new StreamConstraintsException("token too long");
      }
      int count = super.read(target, offset, length);
      taken += count;
      return count;
    }
  }

  private final JsonParser parser;
  private final TokenMeter meter;
  private final Limits limits;
  private final Set<BigInteger> moduli;
  private final LongConsumer memory;

  private Decoder(JsonParser parser, TokenMeter meter, Factory rules, LongConsumer memory) {
    this.parser = parser;
    this.meter = meter;
    this.limits = rules.limits;
    this.moduli = rules.moduli;
    this.memory = memory;
  }

  /** Reads an object. {@code field} takes each name, and must read or skip the value. */
  void object(Supplier<String> path, Consumer<String> field) {
    expect(JsonToken.START_OBJECT, path, "an object");
    Set<String> names = new HashSet<>();
    while (next() == JsonToken.PROPERTY_NAME) {
      String name = parser.currentName();
      if (!names.add(name)) {
        throw Refusal.invalid(path.get() + " has two fields of the same name");
      }
      if (names.size() > MOST_FIELDS) {
        throw Refusal.overLimit(path.get() + " has too many fields", "on fields", MOST_FIELDS);
      }
      next();
      field.accept(name);
    }
  }

  /**
   * Reads a list, or null, which is how Go writes an empty one. {@code item} takes each index, and
   * must read the value.
   */
  void list(Supplier<String> path, IntConsumer item) {
    if (isNull()) {
      return;
    }
    expect(JsonToken.START_ARRAY, path, "a list");
    for (int index = 0; next() != JsonToken.END_ARRAY; index++) {
      checkItems(() -> path.get() + " has too many items", index + 1);
      item.accept(index);
    }
  }

  void checkItems(Supplier<String> tooMany, int count) {
    if (count > limits.items()) {
      throw Refusal.overLimit(tooMany.get(), "items", limits.items());
    }
  }

  /** Counts the memory of a small item that is not a number. */
  void holdItem() {
    memory.accept(NUMBER_OVERHEAD_BYTES);
  }

  /** Reads a list of two plain integers that are not negative. */
  int[] indexPair(Supplier<String> path) {
    String kind = "a list of two indexes";
    expect(JsonToken.START_ARRAY, path, kind);
    int[] pair = new int[2];
    for (int i = 0; i < pair.length; i++) {
      if (next() == JsonToken.END_ARRAY) {
        throw Refusal.invalid(path.get() + " must be " + kind);
      }
      pair[i] = index();
      if (pair[i] < 0) {
        throw Refusal.invalid(
            path.get() + "[" + i + "] must be an index: a whole number from 0, with no quotes");
      }
    }
    next();
    expect(JsonToken.END_ARRAY, path, kind);
    return pair;
  }

  /** Returns a negative number for what is no index. One beyond any list's length is cut short. */
  private int index() {
    if (parser.currentToken() != JsonToken.VALUE_NUMBER_INT) {
      return -1;
    }
    BigInteger index = parser.getBigIntegerValue();
    return index.signum() < 0 ? -1 : index.min(BigInteger.valueOf(Integer.MAX_VALUE)).intValue();
  }

  BigInteger modulus(Supplier<String> path) {
    BigInteger modulus = number(path, "modulusBits", limits.modulusBits());
    if (modulus.signum() < 1) {
      throw Refusal.invalid(path.get() + " must be at least 1");
    }
    if (!moduli.isEmpty() && !moduli.contains(modulus)) {
      throw Refusal.invalid(path.get() + " is not one of the moduli that this server allows");
    }
    return modulus;
  }

  BigInteger operand(Supplier<String> path) {
    return number(path, "operandBits", limits.operandBits());
  }

  boolean truth(String name) {
    if (parser.currentToken() == JsonToken.VALUE_FALSE) {
      return false;
    }
    expect(JsonToken.VALUE_TRUE, () -> name, "true or false");
    return true;
  }

  /** Reads the name of one of an enum's constants, in lower case. */
  <E extends Enum<E>> E oneOf(String name, Class<E> type) {
    String text = parser.currentToken() == JsonToken.VALUE_STRING ? parser.getString() : "";
    List<E> choices = List.of(type.getEnumConstants());
    List<String> words = choices.stream().map(c -> c.name().toLowerCase(Locale.ROOT)).toList();
    if (!words.contains(text)) {
      throw Refusal.invalid(name + " must be one of \"" + String.join("\", \"", words) + "\"");
    }
    return choices.get(words.indexOf(text));
  }

  /**
   * Counts a number's magnitude in whole words of 32 bits. The count reaches the metrics and the
   * queue, where a finer one would show the leading zeros of a secret.
   */
  static int magnitudeBytes(BigInteger number) {
    return (number.abs().bitLength() + Integer.SIZE - 1) / Integer.SIZE * Integer.BYTES;
  }

  boolean isNull() {
    return parser.currentToken() == JsonToken.VALUE_NULL;
  }

  void skip() {
    if (parser.streamReadContext().getNestingDepth() > MOST_DEPTH) {
      throw Refusal.overLimit("the body is nested too deeply", "on nesting depth", MOST_DEPTH);
    }
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      object(() -> "an unknown field", name -> skip());
    } else if (parser.currentToken() == JsonToken.START_ARRAY) {
      while (next() != JsonToken.END_ARRAY) {
        skip();
      }
    } else if (parser instanceof CBORParser) {
      // Left alone, Jackson would pass over text that is not UTF-8.
      parser.finishToken();
    }
  }

  private BigInteger number(Supplier<String> path, String limit, int mostBits) {
    BigInteger number;
    try {
      number = parser instanceof CBORParser ? signedBytes(path) : hexString(path);
    } catch (StreamConstraintsException e) {
      number = null;
    }
    if (number == null || number.abs().bitLength() > mostBits) {
      throw Refusal.overLimit(path.get() + " is too long", limit, mostBits);
    }
    memory.accept(magnitudeBytes(number) + NUMBER_OVERHEAD_BYTES);
    return number;
  }

  private BigInteger hexString(Supplier<String> path) {
    if (parser.currentToken() != null && parser.currentToken().isNumeric()) {
      throw Refusal.invalid(
          path.get() + " must be a hex string in quotes: a JSON number could be decimal or hex");
    }
    expect(JsonToken.VALUE_STRING, path, "a hex string");
    String text = parser.getString();
    try {
      return Hex.read(text);
    } catch (NumberFormatException e) {
      throw Refusal.invalid(path.get() + " is not a hex number: " + e.getMessage());
    }
  }

  private BigInteger signedBytes(Supplier<String> path) {
    if (!(parser.getEmbeddedObject() instanceof byte[] bytes)) {
      throw Refusal.invalid(
          path.get() + " must be a byte string, not text, an integer or a bignum");
    }
    if (bytes.length == 0 || (bytes[0] != 0 && bytes[0] != 1)) {
      throw Refusal.invalid(path.get() + " must start with a sign byte, 0 or 1");
    }
    return new BigInteger(bytes[0] == 0 ? 1 : -1, bytes, 1, bytes.length - 1);
  }

  private void expect(JsonToken token, Supplier<String> path, String kind) {
    if (parser.currentToken() != token) {
      throw Refusal.invalid(path.get() + " must be " + kind);
    }
  }

  private @Nullable JsonToken next() {
    meter.taken = 0;
    JsonToken token = parser.nextToken();
    if (parser instanceof CBORParser cbor && changesMeaning(cbor.getCurrentTags(), token)) {
      throw Refusal.invalid(
          "the body has a CBOR tag that is not known here: send plain maps, lists and byte strings");
    }
    return token;
  }

  private static boolean changesMeaning(CBORParser.TagList tags, @Nullable JsonToken token) {
    boolean repeatsType =
        (token == JsonToken.VALUE_EMBEDDED_OBJECT && tags.contains(BYTE_ARRAY_TAG))
            || (token == JsonToken.START_OBJECT && tags.contains(MAP_TAG));
    return tags.size() > (tags.contains(SELF_DESCRIBED_TAG) ? 1 : 0) + (repeatsType ? 1 : 0);
  }
}

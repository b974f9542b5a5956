package org.twinexp.http.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.unit.DataSize;
import org.twinexp.http.Wire;
import org.twinexp.http.settings.Access;
import org.twinexp.http.settings.Limits;

class RequestParserTest {
  /** The CBOR of the key "modulus", and of the other two fields of an empty batch. */
  private static final String MODULUS = "676d6f64756c7573";

  private static final String LISTS = "65626173657380696578706f6e656e747380";

  private final RequestParser parser =
      new RequestParser(
          new Limits(16, 32, 3, DataSize.ofMegabytes(1), 60),
          new Access(List.of(), List.of(), List.of(), null));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          BATCH      | ``                                              | the body is empty
          BATCH      | []                                              | the body must be an object
          BATCH      | {'modulus':secret}                              | the body is not well-formed JSON at line 1, column
          BATCH      | {'modulus':'b','bases':['secret                 | the body is not well-formed JSON
          BATCH      | {'modulus':'b','bases':[],'exponents':[]}{}     | the body goes on after its top object
          BATCH      | {'modulus':'b','bases':[],'exponents':[]}secret | the body is not well-formed JSON
          BATCH      | {'modulus':'b','modulus':'d'}                   | the body has two fields of the same name
          BATCH      | {'x':{'secret':1,'secret':2}}                   | an unknown field has two fields of the same name
          BATCH      | {'bases':[],'exponents':[]}                     | modulus is missing
          BATCH      | {'modulus':'b','base':'2','exponents':[]}       | bases is missing
          PRODUCT    | {'modulus':'b','bases':[]}                      | exponents is missing
          FIXED_BASE | {'modulus':'b','bases':['2'],'exponents':[]}    | base is missing
          PRODUCT    | {'modulus':'b','bases':['2'],'exponents':[]}    | bases and exponents must be equally long, not 1 and 0
          BATCH      | {'modulus':'0'}                                 | modulus must be at least 1
          BATCH      | {'modulus':'-b'}                                | modulus must be at least 1
          BATCH      | {'modulus':11}                                  | modulus must be a hex string in quotes
          BATCH      | {'modulus':null}                                | modulus must be a hex string
          BATCH      | {'bases':'2'}                                   | bases must be a list
          BATCH      | {'bases':['2',['3']]}                           | bases[1] must be a hex string
          BATCH      | {'exponents':['1','2','secret']}                | exponents[2] is not a hex number: character 1 is a letter after f
          BATCH      | {'modulus':' 0xff:fb'}                          | modulus is not a hex number: character 6 is a colon
          BATCH      | {'modulus':'ff fb'}                             | modulus is not a hex number: character 3 is a space
          BATCH      | {'modulus':'ff\u00a0'}                          | modulus is not a hex number: character 3 is not ASCII
          BATCH      | {'modulus':'1.2e+21'}                           | modulus is not a hex number: character 2 is a point
          BATCH      | {'exponents':['']}                              | exponents[0] is not a hex number: it has no digits
          EVALUATE   | {'modulus':'b','bases':[],'exponents':[]}       | outputs is missing
          EVALUATE   | {'outputs':[0]}                                 | outputs[0] must be a list
          EVALUATE   | {'outputs':[[0,0]]}                             | outputs[0][0] must be a list of two indexes
          EVALUATE   | {'outputs':[[[0]]]}                             | outputs[0][0] must be a list of two indexes
          EVALUATE   | {'outputs':[[[0,0,0]]]}                         | outputs[0][0] must be a list of two indexes
          EVALUATE   | {'outputs':[[],[[0,0],[0,-1]]]}                 | outputs[1][1][1] must be an index
          EVALUATE   | {'outputs':[[['0',0]]]}                         | outputs[0][0][0] must be an index
          EVALUATE   | {'outputs':[[[0.5,0]]]}                         | outputs[0][0][0] must be an index
          EVALUATE   | {'modulus':'b','bases':['2'],'exponents':['3'],'outputs':[[[0,0],[0,1]]]} | outputs[0][1][1] is not an index into exponents, whose length is 1
          EVALUATE   | {'modulus':'b','bases':['2'],'exponents':['3'],'outputs':[[[4294967296,0]]]} | outputs[0][0][0] is not an index into bases
          MODEXP     | {'m':'b'}                                       | modexps is missing
          MODEXP     | {'modexps':[null]}                              | modexps[0] must be an object
          MODEXP     | {'brief':'no'}                                  | brief must be true or false
          MODEXP     | {'m':'b','b':'2','modexps':[{'e':'1'},{}]}      | modexps[1].e is missing
          MODEXP     | {'b':'2','modexps':[{'b':'secret'}]}            | modexps[0].b is not a hex number
          MODEXP     | {'modexps':[{'e':10}]}                          | modexps[0].e must be a hex string in quotes
          MODEXP     | {'modexps':[{'m':'0'}]}                         | modexps[0].m must be at least 1
          """)
  void namesTheFieldAndTheCauseButNoValue(Route route, String body, String detail) {
    Refusal refusal = refusal(route, Format.JSON, json(body));

    assertThat(refusal.reason().status).isEqualTo(400);
    assertThat(refusal.detail()).startsWith(detail).doesNotContain("secret");
    assertThat(refusal).hasNoCause();
  }

  @ParameterizedTest
  @ValueSource(strings = {"'Base'", "'exponents'", "''", "null", "true", "0", "['base']"})
  void anUnknownSecrecyIsRefused(String value) {
    for (Route route : EnumSet.complementOf(EnumSet.of(Route.MODEXP))) {
      Refusal refusal = refusal(route, Format.JSON, json("{'secret':" + value + "}"));

      assertThat(refusal.reason().status).isEqualTo(400);
      assertThat(refusal.detail())
          .isEqualTo("secret must be one of \"none\", \"exponent\", \"base\", \"both\"");
    }
  }

  static Stream<Arguments> invalidCbor() {
    return Stream.of(
        arguments("a1" + MODULUS + "0b", "modulus must be a byte string"),
        arguments("a1" + MODULUS + "6162", "modulus must be a byte string"),
        arguments("a1" + MODULUS + "40", "modulus must start with a sign byte"),
        arguments("a1" + MODULUS + "42020b", "modulus must start with a sign byte"),
        arguments("a1" + MODULUS + "42010b", "modulus must be at least 1"),
        arguments("a1" + MODULUS + "4100", "modulus must be at least 1"),
        arguments("a1" + MODULUS + "c242000b", "modulus must be a byte string"),
        arguments("a1" + MODULUS + "f7", "modulus must be a byte string"),
        arguments("a1" + MODULUS + "e0", "modulus must be a byte string"),
        arguments("a1" + MODULUS + "d84542000b", "the body has a CBOR tag"),
        arguments("d840a0", "the body has a CBOR tag"),
        arguments("a461786182" + MODULUS + "42000b" + LISTS, "the body is not well-formed CBOR"),
        arguments("d90100a0", "the body has a CBOR tag"),
        arguments("a1" + MODULUS + "5a7fffffff00", "the body is not well-formed CBOR"),
        arguments("a2" + MODULUS + "42000b", "the body is not well-formed CBOR"),
        arguments("a2" + MODULUS + "42000b" + MODULUS + "42000b", "the body has two fields"),
        arguments("a3" + MODULUS + "42000b" + LISTS + "00", "the body goes on"));
  }

  @ParameterizedTest
  @MethodSource("invalidCbor")
  void refusesInvalidCbor(String body, String detail) {
    Refusal refusal = refusal(Route.BATCH, Format.CBOR, HexFormat.of().parseHex(body));

    assertThat(refusal.reason().status).isEqualTo(400);
    assertThat(refusal.detail()).startsWith(detail);
  }

  @Test
  void readsIndefiniteLengthsAndTheSelfDescribingTag() {
    byte[] body = HexFormat.of().parseHex("d9d9f7bf" + MODULUS + "5f4100410bff" + LISTS + "ff");

    assertThat(read(Route.BATCH, Format.CBOR, new ByteArrayInputStream(body)).powers()).isZero();
  }

  @Test
  void acceptsWhatIsExactlyAtTheLimits() {
    String body =
        "{'modulus':'000ffff','base':'-ffffffff','exponents':['ffffffff','1','2'],'x':%s}"
            .formatted("[".repeat(15) + "]".repeat(15));

    ParsedRequest parsed =
        read(Route.FIXED_BASE, Format.JSON, new ByteArrayInputStream(json(body)));

    assertThat(parsed.powers()).isEqualTo(3);
  }

  @Test
  void theTermsOfAllOutputsCountAgainstOneLimitBeforeTheRestIsRead() {
    Refusal refusal =
        refusal(Route.EVALUATE, Format.JSON, json("{'outputs':[[[0,0],[0,0]],[[0,0],[0,secret"));

    assertThat(refusal.detail()).isEqualTo("outputs has too many terms (the limit items is 3)");
  }

  @Test
  void eachTermIsChargedTheMemoryOfItsExponent() {
    ToLongFunction<String> bytes =
        exponent -> {
          String body =
              "{'modulus':'b','bases':['2'],'exponents':['%s'],'outputs':[[[0,0],[0,0],[0,0]]]}"
                  .formatted(exponent);
          return read(Route.EVALUATE, Format.JSON, new ByteArrayInputStream(json(body)))
              .resultBytes();
        };

    assertThat(bytes.applyAsLong("ffffffff") - bytes.applyAsLong("0")).isEqualTo(3 * 4);
  }

  static Stream<Arguments> oversized() {
    String fields =
        IntStream.range(0, 65).mapToObj(i -> "'f" + i + "':0,").collect(Collectors.joining());
    return Stream.of(
        arguments(json("{'modulus':'10000',"), ' ', "modulus is too long (the limit modulusBits"),
        arguments(json("{'bases':['-100000000',"), ' ', "bases[0] is too long (the limit operand"),
        arguments(json("{'exponents':['1','"), 'f', "exponents[1] is too long (the limit operand"),
        arguments(json("{'bases':['1','2','3','4',"), ' ', "(the limit items is 3)"),
        arguments(json("{'x':"), '[', "(the limit on nesting depth is 16)"),
        arguments(json("{" + fields), ' ', "(the limit on fields is 64)"),
        arguments(json("{'"), 'n', "256 bytes for a name"),
        arguments(json("{'x':"), '1', "1000 for an unquoted number"),
        arguments(HexFormat.of().parseHex("a1" + MODULUS + "5a7fffffff"), 0, "modulusBits"),
        arguments(HexFormat.of().parseHex("a1" + MODULUS + "5f"), 0x40, "modulusBits"),
        arguments(HexFormat.of().parseHex("a16178"), 0x81, "nesting depth"),
        arguments(HexFormat.of().parseHex("a16178"), 0xc6, "for a CBOR item"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("oversized")
  void refusesAnEndlessBodyNearItsStart(byte[] start, int filler, String detail) {
    InputStream endless =
        new InputStream() {
          private int position;

          @Override
          public int read() {
            if (++position > 300_000) {
              throw new AssertionError("the reader went on");
            }
            return position <= start.length ? start[position - 1] & 0xff : filler;
          }

          @Override
          public int read(byte[] target, int offset, int length) {
            for (int i = 0; i < length; i++) {
              target[offset + i] = (byte) read();
            }
            return length;
          }
        };
    Format format = start[0] == '{' ? Format.JSON : Format.CBOR;

    Refusal refusal = catchThrowableOfType(Refusal.class, () -> read(Route.BATCH, format, endless));

    assertThat(refusal.detail()).contains(detail);
    assertThat(refusal.reason().status).isEqualTo(413);
  }

  private Refusal refusal(Route route, Format format, byte[] body) {
    return catchThrowableOfType(
        Refusal.class, () -> read(route, format, new ByteArrayInputStream(body)));
  }

  private ParsedRequest read(Route route, Format format, InputStream body) {
    return parser.parse(route, format, body, bytes -> {});
  }

  private static byte[] json(String text) {
    return Wire.quoted(text).getBytes(UTF_8);
  }
}

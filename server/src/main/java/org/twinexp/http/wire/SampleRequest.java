package org.twinexp.http.wire;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import tools.jackson.core.JsonGenerator;

/** A made-up request. Most are short, so that their time goes to Java and not to the kernel. */
public record SampleRequest(String path, String mediaType, ByteArrayOutputStream body) {
  private static final BigInteger PRIME = BigInteger.TWO.pow(512).subtract(BigInteger.valueOf(569));

  private record Kind(BigInteger modulus, int count, String secret) {}

  /** Long numbers take branches of their own, and meeting a new branch undoes a compilation. */
  private static final List<Kind> KINDS =
      List.of(
          new Kind(PRIME, 2, "both"),
          new Kind(PRIME, 32, "base"),
          new Kind(PRIME, 32, "none"),
          new Kind(PRIME, 48, "exponent"),
          new Kind(PRIME.pow(6), 32, "exponent"));

  public static List<SampleRequest> ofEveryKind() {
    List<SampleRequest> requests = new ArrayList<>();
    for (Kind kind : KINDS) {
      for (Format format : Format.values()) {
        var body = new ByteArrayOutputStream();
        write(new Encoder(format, body), kind);
        for (Route route : EnumSet.complementOf(EnumSet.of(Route.MODEXP))) {
          requests.add(new SampleRequest("/api/v1/" + route.lastName(), format.mediaType, body));
        }
      }
    }
    return requests;
  }

  /** Writes the fields of all routes. Each ignores those that it does not know. */
  private static void write(Encoder out, Kind kind) {
    BigInteger modulus = kind.modulus();
    int count = kind.count();
    Random random = new Random(0);
    JsonGenerator structure =
        out.structure().writeStartObject().writeStringProperty("secret", kind.secret());
    for (String name : List.of("modulus", "base")) {
      structure.writeName(name);
      out.residue(name.equals("base") ? BigInteger.TWO : modulus, modulus);
    }
    for (String name : List.of("bases", "exponents")) {
      structure.writeArrayPropertyStart(name);
      for (int i = 0; i < count; i++) {
        BigInteger number = new BigInteger(modulus.bitLength() - 1, random).setBit(0);
        out.residue(number, modulus);
      }
      structure.writeEndArray();
    }
    structure.writeArrayPropertyStart("outputs");
    for (int i = 0; i < count; i++) {
      structure.writeStartArray();
      for (int term = 0; term <= i % 3; term++) {
        structure.writeArray(new int[] {term == 1 ? 0 : (i + term) % count, i}, 0, 2);
      }
      structure.writeEndArray();
    }
    structure.writeEndArray().writeEndObject().close();
  }
}

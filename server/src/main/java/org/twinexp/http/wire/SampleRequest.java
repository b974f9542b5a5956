package org.twinexp.http.wire;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import tools.jackson.core.JsonGenerator;

/**
 * A made-up request for the warm-up. Most are short, so that the time goes to the Java code that
 * has to be compiled and not to the kernel.
 */
public record SampleRequest(Route route, Format format, ByteArrayOutputStream written) {
  private static final int BITS = 512;
  private static final BigInteger PRIME =
      BigInteger.ONE.shiftLeft(BITS).subtract(BigInteger.valueOf(569));

  private record Size(BigInteger modulus, int count) {}

  /** Long numbers take branches of their own, and meeting a new branch undoes a compilation. */
  private static final List<Size> SIZES =
      List.of(
          new Size(PRIME, 2), new Size(PRIME, 32), new Size(PRIME, 48), new Size(PRIME.pow(6), 32));

  /** Lists the routes under /api/v1 in both formats, with few and many items. */
  public static List<SampleRequest> ofEveryKind() {
    Random random = new Random(0);
    List<SampleRequest> requests = new ArrayList<>();
    for (Size size : SIZES) {
      for (Format format : Format.values()) {
        for (Route route : List.of(Route.BATCH, Route.PRODUCT, Route.FIXED_BASE, Route.EVALUATE)) {
          var body = new ByteArrayOutputStream();
          write(new Encoder(format, body), size.modulus(), size.count(), random);
          requests.add(new SampleRequest(route, format, body));
        }
      }
    }
    return requests;
  }

  public InputStream body() {
    return new ByteArrayInputStream(written.toByteArray());
  }

  /** Writes the fields of all routes. Each ignores those that it does not know. */
  private static void write(Encoder out, BigInteger modulus, int count, Random random) {
    JsonGenerator structure = out.structure().writeStartObject();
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

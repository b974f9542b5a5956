package org.twinexp.http.wire;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import org.springframework.boot.context.properties.bind.Binder;
import org.twinexp.engine.Calculator;
import org.twinexp.http.settings.Access;
import org.twinexp.http.settings.Limits;
import tools.jackson.core.JsonGenerator;

/**
 * Warms the JVM before the server listens, so that the first voter finds the code loaded and
 * compiled. It reads, computes and answers made-up requests, under default limits and with no
 * meters. Most are short, so that the time goes to the Java code and not to the kernel.
 */
public final class Rehearsal {
  private static final BigInteger PRIME = BigInteger.TWO.pow(512).subtract(BigInteger.valueOf(569));

  private record Size(BigInteger modulus, int count) {}

  /** Long numbers take branches of their own, and meeting a new branch undoes a compilation. */
  private static final List<Size> SIZES =
      List.of(
          new Size(PRIME, 2), new Size(PRIME, 32), new Size(PRIME, 48), new Size(PRIME.pow(6), 32));

  private Rehearsal() {}

  /** Goes through all kinds of request at least once, and returns how many it has answered. */
  public static int run(Calculator engine, Duration duration) throws IOException {
    long end = System.nanoTime() + duration.toNanos();
    Limits limits = new Binder().bindOrCreate("limits", Limits.class);
    var parser = new RequestParser(limits, new Binder().bindOrCreate("access", Access.class));
    Random random = new Random(0);
    int answered = 0;
    do {
      for (Size size : SIZES) {
        for (Format format : Format.values()) {
          var body = new ByteArrayOutputStream();
          write(new Encoder(format, body), size.modulus(), size.count(), random);
          for (Route route : EnumSet.complementOf(EnumSet.of(Route.MODEXP))) {
            var input = new ByteArrayInputStream(body.toByteArray());
            ParsedRequest parsed = parser.parse(route, format, input, bytes -> {});
            List<BigInteger> results = parsed.plan().apply(engine).start().join();
            var reply = new ReplyBody(Reply.answer(format, parsed.answer().apply(results)));
            reply.writePiece(OutputStream.nullOutputStream());
            answered++;
          }
        }
      }
    } while (System.nanoTime() - end < 0);
    return answered;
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

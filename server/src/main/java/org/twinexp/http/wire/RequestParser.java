package org.twinexp.http.wire;

import java.io.InputStream;
import java.math.BigInteger;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.twinexp.http.settings.Access;
import org.twinexp.http.settings.Limits;

/** Turns a body into a {@link ParsedRequest}, or refuses it. */
public final class RequestParser {
  /** The fields of a request, as they are read. */
  interface Form {
    /** Reads or skips one field of the top object. */
    void read(String name, Decoder decoder);

    /** Checks that the fields make a whole request. */
    ParsedRequest finish();
  }

  /** Reads a modulus that this server allows. */
  interface Moduli {
    BigInteger read(Decoder decoder, Supplier<String> path);
  }

  private final Decoder.Factory decoders;
  private final Set<BigInteger> allowedModuli;

  public RequestParser(Limits limits, Access access) {
    decoders = new Decoder.Factory(limits);
    allowedModuli = access.allowedModuli(limits);
  }

  /**
   * Reads a whole body.
   *
   * @param memory is told the heap that each number takes, and may refuse it
   */
  public ParsedRequest parse(Route route, Format format, InputStream body, LongConsumer memory) {
    Form form =
        switch (route) {
          case BATCH, PRODUCT, FIXED_BASE -> new V1Form(route, this::modulus);
          case EVALUATE -> new EvaluateForm(this::modulus);
          case MODEXP -> new FamodulusForm(this::modulus);
        };
    decoders.read(
        format,
        body,
        memory,
        decoder -> decoder.object(() -> "the body", name -> form.read(name, decoder)));
    return form.finish();
  }

  /** Returns the heap that a residue of this modulus takes. */
  static long residueBytes(BigInteger modulus) {
    return modulus.bitLength() / 8L + Decoder.NUMBER_OVERHEAD_BYTES;
  }

  private BigInteger modulus(Decoder decoder, Supplier<String> path) {
    BigInteger modulus = decoder.modulus(path);
    if (!allowedModuli.isEmpty() && !allowedModuli.contains(modulus)) {
      throw Refusal.invalid(path.get() + " is not one of the moduli that this server allows");
    }
    return modulus;
  }
}

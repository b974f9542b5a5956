package org.twinexp.http.wire;

import java.io.InputStream;
import java.math.BigInteger;
import java.util.function.LongConsumer;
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

  private final Decoder.Factory decoders;

  public RequestParser(Limits limits, Access access) {
    decoders = new Decoder.Factory(limits, access.allowedModuli(limits));
  }

  /**
   * Reads a whole body.
   *
   * @param memory is told the heap that each number takes, and may refuse it
   */
  public ParsedRequest parse(Route route, Format format, InputStream body, LongConsumer memory) {
    Form form =
        switch (route) {
          case BATCH, PRODUCT, FIXED_BASE -> new V1Form(route);
          case EVALUATE -> new EvaluateForm();
          case MODEXP -> new FamodulusForm();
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
}

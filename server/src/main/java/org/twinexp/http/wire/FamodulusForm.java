package org.twinexp.http.wire;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.twinexp.engine.Power;
import org.twinexp.http.wire.Reply.Content;

/** A request to {@code /api/modexp}, in the format of famodulus 1.1. A null counts as absent. */
final class FamodulusForm implements RequestParser.Form {
  /** The operands of an item, or the defaults for all items. */
  private static final class Operands {
    private @Nullable BigInteger modulus;
    private @Nullable BigInteger base;
    private @Nullable BigInteger exponent;

    void read(String name, Decoder decoder, Supplier<String> path) {
      if (decoder.isNull()) {
        return;
      }
      switch (name) {
        case "m" -> modulus = decoder.modulus(path);
        case "b" -> base = decoder.operand(path);
        case "e" -> exponent = decoder.operand(path);
        default -> decoder.skip();
      }
    }

    void echo(Encoder out) {
      field(out, "m", modulus);
      field(out, "b", base);
      field(out, "e", exponent);
    }
  }

  private final Operands defaults = new Operands();
  private @Nullable List<Operands> items;
  private boolean brief = true;

  @Override
  public void read(String name, Decoder decoder) {
    switch (name) {
      case "brief" -> brief = decoder.isNull() || decoder.truth(name);
      case "modexps" -> {
        List<Operands> list = new ArrayList<>();
        decoder.list(() -> name, index -> list.add(item(index, decoder)));
        items = list;
      }
      default -> defaults.read(name, decoder, () -> name);
    }
  }

  private Operands item(int index, Decoder decoder) {
    Operands item = new Operands();
    decoder.object(
        () -> path(index), name -> item.read(name, decoder, () -> path(index) + "." + name));
    return item;
  }

  @Override
  public ParsedRequest finish() {
    List<Operands> given = V1Form.present(items, "modexps");
    List<Power> powers = new ArrayList<>(given.size());
    long resultBytes = 0;
    for (Operands item : given) {
      int index = powers.size();
      Power power =
          new Power(
              either(item.base, defaults.base, index, "b"),
              either(item.exponent, defaults.exponent, index, "e"),
              either(item.modulus, defaults.modulus, index, "m"));
      powers.add(power);
      resultBytes += RequestParser.residueBytes(power.modulus());
    }
    return new ParsedRequest(
        powers.size(),
        resultBytes,
        engine -> engine.powers(powers),
        results -> answer(given, results),
        index -> path(index) + ".e");
  }

  private Content answer(List<Operands> given, List<BigInteger> results) {
    return new Content(
        out -> {
          out.structure().writeStartObject();
          if (!brief) {
            defaults.echo(out);
            out.structure().writeBooleanProperty("brief", false);
          }
          out.structure().writeArrayPropertyStart("modexps");
        },
        results.size(),
        (out, index) -> {
          out.structure().writeStartObject();
          if (!brief) {
            given.get(index).echo(out);
          }
          field(out, "r", results.get(index));
          out.structure().writeEndObject();
        },
        out -> out.structure().writeEndArray().writeEndObject());
  }

  private static void field(Encoder out, String name, @Nullable BigInteger value) {
    if (value != null) {
      out.structure().writeName(name);
      out.hex(value);
    }
  }

  private static BigInteger either(
      @Nullable BigInteger own, @Nullable BigInteger fallback, int index, String name) {
    BigInteger value = own != null ? own : fallback;
    if (value == null) {
      throw Refusal.invalid(path(index) + "." + name + " is missing, and there is no default");
    }
    return value;
  }

  private static String path(int index) {
    return "modexps[" + index + "]";
  }
}

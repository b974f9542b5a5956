package org.twinexp.http.wire;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.twinexp.engine.Calculator;
import org.twinexp.engine.Job;
import org.twinexp.http.wire.Reply.Content;
import org.twinexp.lanes.Secrecy;

/** A request for a batch, a product or a fixed base. One to evaluate has a field more. */
sealed class V1Form implements RequestParser.Form permits EvaluateForm {
  private final Route route;
  private @Nullable BigInteger base;
  @Nullable BigInteger modulus;
  @Nullable List<BigInteger> bases;
  @Nullable List<BigInteger> exponents;

  /** A request that does not say is all secret. */
  Secrecy secrecy = Secrecy.BOTH;

  V1Form(Route route) {
    this.route = route;
  }

  @Override
  public void read(String name, Decoder decoder) {
    if (name.equals("modulus")) {
      modulus = decoder.modulus(() -> name);
    } else if (name.equals("secret")) {
      secrecy = decoder.oneOf(name, Secrecy.class);
    } else if (name.equals("exponents")) {
      exponents = operands(name, decoder);
    } else if (name.equals("bases") && route != Route.FIXED_BASE) {
      bases = operands(name, decoder);
    } else if (name.equals("base") && route == Route.FIXED_BASE) {
      base = decoder.operand(() -> name);
    } else {
      decoder.skip();
    }
  }

  @Override
  public ParsedRequest finish() {
    BigInteger m = present(modulus, "modulus");
    List<BigInteger> e = present(exponents, "exponents");
    if (route == Route.FIXED_BASE) {
      BigInteger b = present(base, "base");
      return powers(m, e.size(), engine -> engine.fixedBase(m, b, e, secrecy));
    }
    List<BigInteger> b = present(bases, "bases");
    if (b.size() != e.size()) {
      throw Refusal.invalid(
          "bases and exponents must be equally long, not " + b.size() + " and " + e.size());
    }
    if (route == Route.BATCH) {
      return powers(m, e.size(), engine -> engine.batch(m, b, e, secrecy));
    }
    return new ParsedRequest(
        e.size(),
        RequestParser.residueBytes(m),
        engine -> engine.product(m, b, e, secrecy),
        one -> product(m, one.get(0)),
        V1Form::exponentPath);
  }

  private static ParsedRequest powers(
      BigInteger modulus, int count, Function<Calculator, Job> plan) {
    long resultBytes = count * RequestParser.residueBytes(modulus);
    return new ParsedRequest(
        count, resultBytes, plan, all -> results(modulus, all), V1Form::exponentPath);
  }

  static Content results(BigInteger modulus, List<BigInteger> results) {
    return new Content(
        out ->
            out.structure()
                .writeStartObject(null, 1)
                .writeName("results")
                .writeStartArray(null, results.size()),
        results.size(),
        (out, index) -> out.residue(results.get(index), modulus),
        out -> out.structure().writeEndArray().writeEndObject());
  }

  private static Content product(BigInteger modulus, BigInteger result) {
    return Content.of(
        out -> {
          out.structure().writeStartObject(null, 1).writeName("result");
          out.residue(result, modulus);
          out.structure().writeEndObject();
        });
  }

  static String exponentPath(int index) {
    return "exponents[" + index + "]";
  }

  private static List<BigInteger> operands(String name, Decoder decoder) {
    List<BigInteger> operands = new ArrayList<>();
    decoder.list(
        () -> name, index -> operands.add(decoder.operand(() -> name + "[" + index + "]")));
    return operands;
  }

  static <T> T present(@Nullable T value, String name) {
    if (value == null) {
      throw Refusal.invalid(name + " is missing");
    }
    return value;
  }
}

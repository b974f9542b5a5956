package org.twinexp.http.wire;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.twinexp.engine.IndexedTerm;

/**
 * A request to {@code /api/v1/evaluate}. A term takes only a few bytes of the body, so terms are
 * counted as they are read, and each is charged the memory of one that is written out in full.
 */
final class EvaluateForm extends V1Form {
  private @Nullable List<List<IndexedTerm>> outputs;
  private int terms;

  EvaluateForm() {
    super(Route.EVALUATE);
  }

  @Override
  public void read(String name, Decoder decoder) {
    if (name.equals("outputs")) {
      List<List<IndexedTerm>> list = new ArrayList<>();
      decoder.list(() -> name, index -> list.add(output(index, decoder)));
      outputs = list;
    } else {
      super.read(name, decoder);
    }
  }

  private List<IndexedTerm> output(int output, Decoder decoder) {
    List<IndexedTerm> list = new ArrayList<>();
    decoder.holdItem();
    decoder.list(
        () -> "outputs[" + output + "]",
        term -> {
          decoder.checkItems(() -> "outputs has too many terms", ++terms);
          decoder.holdItem();
          int[] pair = decoder.indexPair(() -> path(output, term));
          list.add(new IndexedTerm(pair[0], pair[1]));
        });
    return list;
  }

  @Override
  public ParsedRequest finish() {
    BigInteger m = present(modulus, "modulus");
    List<BigInteger> b = present(bases, "bases");
    List<BigInteger> e = present(exponents, "exponents");
    List<List<IndexedTerm>> o = present(outputs, "outputs");
    // A base is held reduced and inverted, a term gives a factor, and an output a result.
    long bytes = (2L * b.size() + terms + o.size()) * RequestParser.residueBytes(m);
    for (int i = 0; i < o.size(); i++) {
      for (int j = 0; j < o.get(i).size(); j++) {
        IndexedTerm term = o.get(i).get(j);
        int output = i;
        int place = j;
        checkIndex(() -> path(output, place) + "[0]", term.base(), "bases", b.size());
        checkIndex(() -> path(output, place) + "[1]", term.exponent(), "exponents", e.size());
        bytes += Decoder.magnitudeBytes(e.get(term.exponent()));
      }
    }
    return new ParsedRequest(
        terms,
        bytes,
        engine -> engine.evaluate(m, b, e, o, secrecy),
        all -> results(m, all),
        V1Form::exponentPath);
  }

  private static void checkIndex(Supplier<String> path, int index, String list, int size) {
    if (index >= size) {
      throw Refusal.invalid(
          path.get() + " is not an index into " + list + ", whose length is " + size);
    }
  }

  private static String path(int output, int term) {
    return "outputs[" + output + "][" + term + "]";
  }
}

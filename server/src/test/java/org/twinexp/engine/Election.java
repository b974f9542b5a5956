package org.twinexp.engine;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.twinexp.engine.tables.KnownBase;
import org.twinexp.lanes.Numbers;

/**
 * What one server sees of verified Swiss Post ballots. Each has fresh shares and masked bases.
 *
 * @param known the generator, the election key, the mask base, the product of the return-code keys,
 *     and then one such key for each selection
 */
public record Election(Numbers numbers, BigInteger modulus, List<BigInteger> known) {
  private static final int G = 0;
  private static final int KEY = 1;
  private static final int MASK_BASE = 2;
  private static final int ALL_CODE_KEYS = 3;
  private static final int FIRST_CODE_KEY = 4;

  public Election(Numbers numbers, BigInteger modulus, int selections) {
    this(
        numbers,
        modulus,
        Numbers.list(FIRST_CODE_KEY + selections, () -> numbers.uniform(modulus.bitLength() - 1)));
  }

  /** Returns another election in the same group. */
  public Election withOtherKeys() {
    List<BigInteger> others = new ArrayList<>(new Election(numbers, modulus, selections()).known);
    others.set(G, known.get(G));
    others.set(MASK_BASE, known.get(MASK_BASE));
    return new Election(numbers, modulus, others);
  }

  public List<KnownBase> named() {
    return known.stream().map(base -> new KnownBase(modulus, base, modulus.bitLength())).toList();
  }

  /** Returns one voter's two requests: before and after the vote, or masks and the whole ballot. */
  public List<Formulas> ballot(boolean drafted) {
    Request first = new Request();
    Request second = new Request();
    for (int i = 0; i <= selections(); i++) {
      first.output(first.power(MASK_BASE));
    }
    Request early = drafted ? first : second;
    int nonce = early.share();
    int voterKey = second.share();
    for (int i = 0; i < selections(); i++) {
      IndexedTerm code = new IndexedTerm(early.known(FIRST_CODE_KEY + i), nonce);
      masked(early, second, code, new IndexedTerm(second.fresh(), voterKey));
    }
    int vote = second.fresh();
    masked(early, second, early.power(KEY), new IndexedTerm(vote, voterKey));
    masked(early, second, early.power(KEY), new IndexedTerm(vote, second.share()));
    early.output(early.power(KEY));
    early.output(early.power(KEY), early.power(ALL_CODE_KEYS));
    for (int i = 0; i < 8; i++) {
      early.output(early.power(G));
    }
    // The client itself checks the masked bases that share the voter's key.
    second.toCheck.add(vote);
    return List.of(first.checked(), second.checked());
  }

  /** A masked base's power and its correction are one output, unless the vote comes between. */
  private static void masked(Request early, Request late, IndexedTerm key, IndexedTerm secret) {
    if (early.equals(late)) {
      early.output(key, early.power(MASK_BASE), secret);
    } else {
      early.output(key, early.power(MASK_BASE));
      late.output(secret);
    }
  }

  private int selections() {
    return known.size() - FIRST_CODE_KEY;
  }

  private final class Request {
    private final List<BigInteger> bases = new ArrayList<>();
    private final List<BigInteger> exponents = new ArrayList<>();
    private final List<List<IndexedTerm>> outputs = new ArrayList<>();
    private final Set<Integer> toCheck = new LinkedHashSet<>();

    int known(int which) {
      if (!bases.contains(known.get(which))) {
        bases.add(known.get(which));
        toCheck.add(bases.size() - 1);
      }
      return bases.indexOf(known.get(which));
    }

    int fresh() {
      bases.add(numbers.uniform(modulus.bitLength() - 1));
      return bases.size() - 1;
    }

    int share() {
      exponents.add(numbers.uniform(modulus.bitLength() - 1));
      return exponents.size() - 1;
    }

    IndexedTerm power(int which) {
      return new IndexedTerm(known(which), share());
    }

    void output(IndexedTerm... terms) {
      outputs.add(List.of(terms));
    }

    Formulas checked() {
      outputs.add(toCheck.stream().map(base -> new IndexedTerm(base, share())).toList());
      return new Formulas(modulus, bases, exponents, outputs);
    }
  }
}

package org.twinexp.engine;

import java.math.BigInteger;
import java.util.List;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Secrecy;

/** A request to evaluate, with the oracle's results. */
public record Formulas(
    BigInteger modulus,
    List<BigInteger> bases,
    List<BigInteger> exponents,
    List<List<IndexedTerm>> outputs) {

  /** Mixes empty, short and long outputs, rare and frequent bases, and all lengths and signs. */
  public static Formulas random(Numbers numbers, BigInteger modulus) {
    boolean signed = numbers.below(2) == 0;
    List<BigInteger> bases =
        Numbers.list(
            1 + numbers.below(30), () -> signed ? numbers.unit(modulus) : numbers.base(modulus));
    List<Integer> lengths = numbers.oneOf(List.of(List.of(97), List.of(5, 64, 65, 130, 300)));
    List<BigInteger> exponents =
        Numbers.list(
            1 + numbers.below(20),
            () -> {
              BigInteger exponent = numbers.exponent(numbers.oneOf(lengths));
              return signed && numbers.below(2) == 0 ? exponent.negate() : exponent;
            });
    List<List<IndexedTerm>> outputs =
        Numbers.list(
            numbers.oneOf(List.of(0, 1, 3, 9, 30)),
            () ->
                Numbers.list(
                    numbers.oneOf(List.of(0, 1, 1, 2, 2, 3, 3, 7, 40)),
                    () ->
                        new IndexedTerm(
                            numbers.below(1 + numbers.below(bases.size())),
                            numbers.below(exponents.size()))));
    return new Formulas(modulus, bases, exponents, outputs);
  }

  public Job plan(Calculator engine, Secrecy secrecy) {
    return engine.evaluate(modulus, bases, exponents, outputs, secrecy);
  }

  public List<BigInteger> results() {
    return outputs.stream().map(this::result).toList();
  }

  public BigInteger result(List<IndexedTerm> output) {
    return Numbers.product(
        modulus,
        output.stream()
            .map(t -> bases.get(t.base()).modPow(exponents.get(t.exponent()), modulus))
            .toList());
  }
}

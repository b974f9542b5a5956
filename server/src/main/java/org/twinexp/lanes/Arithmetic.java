package org.twinexp.lanes;

import java.math.BigInteger;
import java.util.function.Function;

/** A back end under one modulus and secrecy, with its prices. */
public record Arithmetic(Backend backend, BigInteger modulus, Secrecy secrecy, Prices prices) {
  public Arithmetic(Backend backend, BigInteger modulus, Secrecy secrecy) {
    this(backend, modulus, secrecy, backend.prices(modulus, secrecy));
  }

  public int width() {
    return prices.width();
  }

  public double seconds(Cost cost) {
    return prices.seconds(cost);
  }

  /** Opens lanes for some work, and frees them after it. */
  public <T> T compute(Runnable checkpoint, Function<Lanes, T> work) {
    try (Lanes lanes = backend.open(modulus, secrecy, checkpoint)) {
      return work.apply(lanes);
    }
  }
}

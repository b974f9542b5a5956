package org.twinexp.lanes;

import java.math.BigInteger;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The back ends that a plan can choose from.
 *
 * @param preferred the fastest with full lanes; it may be the general one
 */
public record Backends(Backend preferred, GeneralBackend general) {
  /** Lists those that serve a modulus, the preferred one first. */
  public List<Arithmetic> serving(BigInteger modulus, Secrecy secrecy) {
    Arithmetic always = new Arithmetic(general, modulus, secrecy);
    return preferred.equals(general) || !preferred.serves(modulus)
        ? List.of(always)
        : List.of(new Arithmetic(preferred, modulus, secrecy), always);
  }

  /** Returns the one that multiplies fastest under a modulus, with all its lanes full. */
  public Arithmetic fastest(BigInteger modulus, Secrecy secrecy) {
    return Collections.min(
        serving(modulus, secrecy),
        Comparator.comparingDouble(each -> each.prices().multiply() / each.width()));
  }
}

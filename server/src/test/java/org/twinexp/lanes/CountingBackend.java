package org.twinexp.lanes;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.util.function.UnaryOperator;

/** Wraps a back end, and counts its operations. */
public final class CountingBackend implements Backend {
  private static final Cost NOTHING = Cost.ofMultiplications(0);

  private final Backend inner;
  private final UnaryOperator<Prices> reprice;

  private Cost counted = NOTHING;
  private long largestWorkingEntries;

  private CountingBackend(Backend inner, UnaryOperator<Prices> reprice) {
    this.inner = inner;
    this.reprice = reprice;
  }

  public static CountingBackend of(Backend inner) {
    return new CountingBackend(inner, prices -> prices);
  }

  /** Makes a back end look so cheap that every plan takes it. */
  public static CountingBackend preferred(Backend inner) {
    return new CountingBackend(
        inner,
        p ->
            new Prices(
                p.width(), p.entryBytes(), 1e-9, 0.8e-9, 0.05e-9, 0.01e-9, 0.002e-9, 4e-9, 10e-9));
  }

  /** Returns the count since the last call. */
  public synchronized Cost takeCount() {
    Cost taken = counted;
    counted = NOTHING;
    return taken;
  }

  /** Returns the most residues that one instance of lanes has had in registers and tables. */
  public synchronized long largestWorkingEntries() {
    return largestWorkingEntries;
  }

  @Override
  public String name() {
    return inner.name();
  }

  @Override
  public boolean serves(BigInteger modulus) {
    return inner.serves(modulus);
  }

  @Override
  public Prices prices(BigInteger modulus, Secrecy secrecy) {
    return reprice.apply(inner.prices(modulus, secrecy));
  }

  @Override
  public Table newTable(BigInteger modulus, int size) {
    return inner.newTable(modulus, size);
  }

  @Override
  public Lanes open(BigInteger modulus, Secrecy secrecy, Runnable checkpoint) {
    Lanes lanes = inner.open(modulus, secrecy, checkpoint);
    Observer observer = new Observer(lanes.width());
    return (Lanes)
        Proxy.newProxyInstance(
            Lanes.class.getClassLoader(),
            new Class<?>[] {Lanes.class},
            (proxy, method, arguments) -> {
              observer.see(method.getName(), arguments == null ? new Object[0] : arguments);
              try {
                return method.invoke(lanes, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private final class Observer {

    private final int width;
    private long entries;

    Observer(int width) {
      this.width = width;
    }

    void see(String operation, Object[] arguments) {
      entries +=
          switch (operation) {
            case "newRegister" -> width;
            case "newBank" -> width * (int) arguments[0];
            case "newTable" -> (int) arguments[0];
            default -> 0;
          };
      Cost cost =
          switch (operation) {
            case "multiply" -> Cost.ofMultiplications(1);
            case "square" -> Cost.ofSquarings((int) arguments[1]);
            case "gatherVarTime", "scatterVarTime" -> Cost.ofMoves(1);
            case "select" -> Cost.ofScanned((int) arguments[3]);
            case "lookUp" -> Cost.ofLookedUp((int) arguments[4]);
            case "load", "read" -> Cost.ofConversions(1);
            default -> NOTHING;
          };
      synchronized (CountingBackend.this) {
        counted = counted.plus(cost);
        largestWorkingEntries = Math.max(largestWorkingEntries, entries);
      }
    }
  }
}

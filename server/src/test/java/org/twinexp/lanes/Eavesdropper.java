package org.twinexp.lanes;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Records all that the contract of {@link Lanes} and {@link GeneralBackend} lets an observer of
 * branches and addresses see: every call with its registers, the indices of {@code VarTime}
 * methods, the sizes of numbers, and the numbers themselves wherever they are not hidden.
 */
public final class Eavesdropper {
  private static final Set<String> COMPUTING = Set.of("power", "reduce", "inverseVarTime");

  /** One for each instance of lanes, and one for each call on whole numbers. */
  private final List<StringBuilder> traces = new ArrayList<>();

  private final List<BigInteger> inverted = new ArrayList<>();

  private interface Listener {
    Object hear(Method method, Object[] arguments, Object result);
  }

  /** Returns the traces since the last call. They are sorted, since tasks may run in any order. */
  public synchronized List<String> takeTraces() {
    List<String> taken = traces.stream().map(StringBuilder::toString).sorted().toList();
    traces.clear();
    return taken;
  }

  /** Returns what has been inverted in variable time since the last call. */
  public synchronized List<BigInteger> takeInverted() {
    List<BigInteger> taken = List.copyOf(inverted);
    inverted.clear();
    return taken;
  }

  public <T extends Backend> T on(Class<T> type, T backend) {
    return listen(
        type,
        backend,
        (method, arguments, result) -> {
          if (result instanceof Lanes lanes) {
            return on(lanes, (BigInteger) arguments[0]);
          }
          if (COMPUTING.contains(method.getName())) {
            noteWholeNumbers(method.getName(), arguments);
          }
          return result;
        });
  }

  private synchronized void noteWholeNumbers(String operation, Object[] arguments) {
    StringBuilder trace = newTrace().append(operation);
    if (operation.equals("inverseVarTime")) {
      inverted.add((BigInteger) arguments[0]);
      return;
    }
    for (Object argument : arguments) {
      BigInteger number = (BigInteger) argument;
      trace.append(' ').append(number.signum() * ((number.abs().bitLength() + 63) / 64));
    }
  }

  private synchronized StringBuilder newTrace() {
    traces.add(new StringBuilder());
    return traces.get(traces.size() - 1);
  }

  private Lanes on(Lanes lanes, BigInteger modulus) {
    StringBuilder trace = newTrace();
    Map<Object, Integer> names = new HashMap<>();
    boolean hidden = lanes.secrecy().hidesResidues();
    return listen(
        Lanes.class,
        lanes,
        (method, arguments, result) -> {
          trace.append('\n').append(method.getName());
          for (Object argument : arguments) {
            trace.append(' ');
            if (argument instanceof int[] indices) {
              boolean visible = !hidden || method.getName().endsWith("VarTime");
              trace.append(visible ? Arrays.toString(indices) : "digits");
            } else if (argument instanceof List<?> items) {
              for (Object item : items) {
                if (item instanceof BigInteger value) {
                  trace.append(hidden && Lanes.fits(value, modulus) ? "residue" : value);
                } else {
                  trace.append(names.computeIfAbsent(item, unseen -> names.size())).append(',');
                }
              }
            } else if (argument instanceof Integer) {
              trace.append(argument);
            } else {
              trace.append('#').append(names.computeIfAbsent(argument, unseen -> names.size()));
            }
          }
          return result;
        });
  }

  private static <T> T listen(Class<T> type, T inner, Listener listener) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, given) -> {
              Object[] arguments = given == null ? new Object[0] : given;
              if (method.getName().equals("equals")) {
                return System.identityHashCode(proxy) == System.identityHashCode(arguments[0]);
              }
              try {
                return listener.hear(method, arguments, method.invoke(inner, arguments));
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}

package org.twinexp.engine.tables;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.twinexp.algorithm.Batches;
import org.twinexp.algorithm.Comb;
import org.twinexp.algorithm.FixedBaseMethod;
import org.twinexp.algorithm.M0m1;
import org.twinexp.algorithm.SlicedComb;
import org.twinexp.algorithm.SlicedRows;
import org.twinexp.lanes.Arithmetic;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.Cheapest;
import org.twinexp.lanes.Secrecy;

/** Searches the fixed-base methods and their parameters for the tables that are worth building. */
public final class TableDesigner {
  private static final int MAX_DIGIT_BITS = 16;
  private static final int MAX_M1 = 128;
  private static final List<Integer> M0_PRIMES =
      Stream.iterate(3, prime -> prime < 1 << 15, TableDesigner::aLargerPrime).toList();

  /** Each rung of a ladder takes at most this share of the time of the one below. */
  private static final double RUNG = 0.97;

  private final Backends backends;

  private final FixedBaseChoice choice;

  /** A search takes about as long as a small request. It depends on sizes alone, which repeat. */
  private final Cache<Question, List<TableDesign>> answers =
      Caffeine.newBuilder().maximumSize(1024).executor(Runnable::run).build();

  /** A count of 0 asks for a ladder. */
  private record Question(
      BigInteger modulus,
      int length,
      Secrecy secrecy,
      FixedBaseChoice choice,
      int count,
      long maxBytes) {}

  public TableDesigner(Backends backends, FixedBaseChoice choice) {
    this.backends = backends;

    this.choice = choice;
  }

  /**
   * Lists the methods of one kind for visible exponents, with parameters at most a quarter apart.
   */
  public static List<FixedBaseMethod> candidates(FixedBaseChoice choice, int length) {
    List<FixedBaseMethod> methods = new ArrayList<>();
    for (int bits = 1; bits <= MAX_DIGIT_BITS && choice != FixedBaseChoice.M0M1; bits++) {
      methods.add(Comb.radix(length, bits));
      if (choice != FixedBaseChoice.RADIX) {
        for (int rows = 1; rows * bits <= length; rows = step(rows)) {
          methods.add(new Comb(length, Batches.ceilDiv(length, rows * bits), bits));
        }
      }
    }
    if (choice == FixedBaseChoice.M0M1) {
      for (int m0 : M0_PRIMES) {
        for (int m1 = 2; m1 < Math.min(m0, MAX_M1); m1 = step(m1)) {
          methods.add(new M0m1(length, m0, m1));
        }
      }
    }
    return methods;
  }

  /** Lists the methods for secret exponents, which no setting changes. */
  private static List<FixedBaseMethod> slicedCandidates(int length) {
    Set<FixedBaseMethod> methods = new LinkedHashSet<>();
    for (int groupSize : SlicedRows.GROUP_SIZES) {
      for (int rows = 1; rows * groupSize <= Math.max(length, groupSize); rows = step(rows)) {
        methods.add(SlicedComb.of(length, rows, groupSize));
      }
    }
    return List.copyOf(methods);
  }

  /** Finds the table that makes so many powers cheapest, building included, if any fits. */
  Optional<TableDesign> cheapest(TableKey key, int count, long maxBytes) {
    Comparator<TableDesign> byTime =
        Comparator.comparingDouble(d -> d.buildSeconds() + d.useSeconds(key.length(), count, 1));
    return search(key, count, maxBytes, all -> all.stream().min(byTime).stream().toList()).stream()
        .findFirst();
  }

  /** Lists tables of growing size, each of which is faster than any smaller one. */
  List<TableDesign> ladder(TableKey key, long maxBytes) {
    return search(key, 0, maxBytes, designs -> rungs(designs, key.length()));
  }

  private static List<TableDesign> rungs(List<TableDesign> designs, int length) {
    Map<Long, Cheapest<TableDesign>> bySize = new TreeMap<>();
    for (TableDesign design : designs) {
      bySize
          .computeIfAbsent(design.bytes(), size -> new Cheapest<>())
          .offer(design, design.secondsPerPower(length, design.arithmetic().width()));
    }
    List<TableDesign> rungs = new ArrayList<>();
    double last = Double.POSITIVE_INFINITY;
    for (Cheapest<TableDesign> fastest : bySize.values()) {
      if (fastest.seconds() <= RUNG * last) {
        rungs.add(fastest.get().orElseThrow());
        last = fastest.seconds();
      }
    }
    return rungs;
  }

  private List<TableDesign> search(
      TableKey key, int count, long maxBytes, UnaryOperator<List<TableDesign>> select) {
    BigInteger modulus = key.modulus();
    FixedBaseChoice kind = kind(key);
    return answers.get(
        new Question(modulus, key.length(), key.secrecy(), kind, count, maxBytes),
        question -> {
          List<FixedBaseMethod> methods =
              key.secrecy().hidesExponents()
                  ? slicedCandidates(key.length())
                  : candidates(kind, key.length());
          List<TableDesign> designs = new ArrayList<>();
          for (Arithmetic each : backends.serving(modulus, key.secrecy())) {
            methods.forEach(m -> designs.add(new TableDesign(each, m)));
          }
          designs.removeIf(design -> design.bytes() > maxBytes);
          return select.apply(designs);
        });
  }

  /** m0m1 branches on the exponents, and inverts the base in variable time. */
  private FixedBaseChoice kind(TableKey key) {
    boolean cannotServe =
        choice == FixedBaseChoice.M0M1
            && (key.secrecy() != Secrecy.NONE
                || backends.general().inverseVarTime(key.base(), key.modulus()).isEmpty());
    return cannotServe ? FixedBaseChoice.COMB : choice;
  }

  private static int step(int value) {
    return value + Math.max(1, Integer.highestOneBit(value) / 4);
  }

  private static int aLargerPrime(int prime) {
    return BigInteger.valueOf(prime + prime / 6).nextProbablePrime().intValueExact();
  }
}

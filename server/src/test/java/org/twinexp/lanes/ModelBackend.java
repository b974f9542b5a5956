package org.twinexp.lanes;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;

/**
 * The lanes contract in {@code BigInteger}, at any width and with fixed prices. It fails on what
 * native memory would let pass: reading a residue before it is written, or a table after it is
 * freed.
 */
public final class ModelBackend implements Backend {
  private final int width;
  private final AtomicLong liveBytes = new AtomicLong();
  private final AtomicLong peakBytes = new AtomicLong();
  private final AtomicLong refusedTables = new AtomicLong();
  private volatile boolean refusing;

  public ModelBackend(int width) {
    this.width = width;
  }

  /** Returns the bytes of the shared tables that have not been freed. */
  public long liveBytes() {
    return liveBytes.get();
  }

  public long peakBytes() {
    return peakBytes.get();
  }

  /** Behaves from now on as if native memory had run out. */
  public void refuseTables() {
    refusing = true;
  }

  public long refusedTables() {
    return refusedTables.get();
  }

  @Override
  public String name() {
    return "model of width " + width;
  }

  @Override
  public String toString() {
    return name();
  }

  @Override
  public boolean serves(BigInteger modulus) {
    return true;
  }

  /** Prices every size like 3072 bits, at a nanosecond so that plans prefer it to GMP. */
  @Override
  public Prices prices(BigInteger modulus, Secrecy secrecy) {
    return new Prices(width, 512, 1e-9, 0.8e-9, 0.05e-9, 0.01e-9, 0.002e-9, 4e-9, 10e-9);
  }

  @Override
  public Lanes open(BigInteger modulus, Secrecy secrecy, Runnable checkpoint) {
    return new Model(modulus, secrecy, checkpoint);
  }

  @Override
  public Table newTable(BigInteger modulus, int size) {
    if (refusing) {
      refusedTables.incrementAndGet();
      throw new IllegalStateException("no native memory");
    }
    peakBytes.accumulateAndGet(liveBytes.addAndGet(512L * size), Math::max);
    return new Entries(size, () -> liveBytes.addAndGet(-512L * size));
  }

  private static final class Residues implements Register {
    BigInteger[] values;
  }

  private static final class Entries implements Table {
    private final Runnable onClose;
    private final Map<Integer, List<BigInteger>> sliced = new ConcurrentHashMap<>();
    private volatile BigInteger[] values;

    Entries(int size, Runnable onClose) {
      this.values = new BigInteger[size];
      this.onClose = onClose;
    }

    BigInteger[] values() {
      return Objects.requireNonNull(values, "the table has been freed");
    }

    @Override
    public void close() {
      values();
      values = null;
      onClose.run();
    }
  }

  private final class Model implements Lanes {
    private final BigInteger modulus;
    private final Secrecy secrecy;
    private final Runnable checkpoint;
    private int products;

    Model(BigInteger modulus, Secrecy secrecy, Runnable checkpoint) {
      this.modulus = modulus;
      this.secrecy = secrecy;
      this.checkpoint = checkpoint;
    }

    @Override
    public int width() {
      return width;
    }

    @Override
    public Secrecy secrecy() {
      return secrecy;
    }

    @Override
    public Bank newBank(int size) {
      return Numbers.list(size, Residues::new)::get;
    }

    @Override
    public Table newTable(int size) {
      return new Entries(size, () -> {});
    }

    @Override
    public void load(Register target, List<BigInteger> values) {
      set(target, lane -> lane < values.size() ? values.get(lane) : BigInteger.ONE);
    }

    @Override
    public List<BigInteger> read(Register source, int count) {
      return List.of(values(source)).subList(0, count);
    }

    @Override
    public void setOne(Register target) {
      load(target, List.of());
    }

    @Override
    public void copy(Register target, Register source) {
      set(target, lane -> values(source)[lane]);
    }

    @Override
    public void multiply(Register target, Register left, Register right) {
      set(target, lane -> values(left)[lane].multiply(values(right)[lane]));
      if (++products % 256 == 0) {
        checkpoint.run();
      }
    }

    @Override
    public void square(Register target, int times) {
      for (int i = 0; i < times; i++) {
        multiply(target, target, target);
      }
    }

    @Override
    public void select(Register target, Bank bank, int first, int count, int[] digits) {
      set(target, lane -> values(bank.get(first + Objects.checkIndex(digits[lane], count)))[lane]);
    }

    /** Leaves nothing for a gather to read. */
    @Override
    public void slice(Table target, int first, Table source, int sourceFirst, int count) {
      BigInteger[] row =
          Arrays.copyOfRange(((Entries) source).values(), sourceFirst, sourceFirst + count);
      Arrays.fill(((Entries) target).values(), first, first + count, null);
      ((Entries) target).sliced.put(first, List.of(row));
    }

    @Override
    public void lookUp(
        Bank targets, int firstTarget, Table table, int first, int count, int[] digits) {
      Objects.checkFromIndexSize(first, count, ((Entries) table).values().length);
      List<BigInteger> row = ((Entries) table).sliced.get(first);
      if (row == null || row.size() != count) {
        throw new IllegalStateException("these entries were not sliced together");
      }
      for (int i = 0; i < LOOKUPS / width; i++) {
        int firstDigit = i * width;
        set(targets.get(firstTarget + i), lane -> row.get(digits[firstDigit + lane]));
      }
    }

    @Override
    public void gatherVarTime(Register target, Table table, int[] indices) {
      set(target, lane -> ((Entries) table).values()[indices[lane]]);
    }

    @Override
    public void gatherVarTime(Register target, List<Table> tables, int[] indices) {
      set(target, lane -> ((Entries) tables.get(lane)).values()[indices[lane]]);
    }

    @Override
    public void scatterVarTime(Table table, int[] indices, Register source) {
      for (int lane = 0; lane < width; lane++) {
        if (indices[lane] != Table.NOWHERE) {
          ((Entries) table).values()[indices[lane]] = values(source)[lane];
        }
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}

    private BigInteger[] values(Register register) {
      return Objects.requireNonNull(((Residues) register).values, "read before it was written");
    }

    private void set(Register target, IntFunction<BigInteger> value) {
      BigInteger[] values = new BigInteger[width];
      Arrays.setAll(values, lane -> value.apply(lane).mod(modulus));
      ((Residues) target).values = values;
    }
  }
}

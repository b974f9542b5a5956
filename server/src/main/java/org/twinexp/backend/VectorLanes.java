package org.twinexp.backend;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.twinexp.lanes.Bank;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/** The lanes of a vector kernel. Steps are queued off-heap and cross JNA hundreds at a time. */
final class VectorLanes extends NativeLanes {
  private static final int QUEUE_STEPS = 512;

  /**
   * The gathers from several tables that may be queued. Their copies stay in the nearest caches.
   */
  private static final int STAGED_GATHERS = 16;

  private final Kernel kernel;
  private final Runnable checkpoint;
  private final NativeArray context;
  private final NativeArray queue;
  private final NativeArray stage;
  private int staged;
  private int queuedSteps;
  private int queuedProducts;

  VectorLanes(
      Kernel kernel, Layout layout, BigInteger modulus, Secrecy secrecy, Runnable checkpoint) {
    super(modulus, secrecy, layout, layout.limbs() * layout.limbBits());
    this.kernel = kernel;
    this.checkpoint = checkpoint;
    this.context = allocate(1, kernel.contextBytes(layout.limbs()));
    this.queue = allocate(QUEUE_STEPS, Kernel.STEP_BYTES);
    this.stage = newTable(STAGED_GATHERS * layout.width());
    long inverse = negatedInverse(modulus) & ((1L << layout.limbBits()) - 1);
    kernel.prepare(context.start(), modulusLimbs.address(), layout.limbs(), inverse);
  }

  @Override
  public void copy(Register target, Register source) {
    enqueue(Kernel.COPY, 0, address(target), address(source), 0);
  }

  @Override
  public void multiply(Register target, Register left, Register right) {
    enqueue(Kernel.MULTIPLY, 0, address(target), address(left), address(right));
    queuedProducts++;
  }

  @Override
  public void square(Register target, int times) {
    for (int left = times; left > 0; left -= CHECKPOINT_INTERVAL) {
      int count = Math.min(left, CHECKPOINT_INTERVAL);
      enqueue(Kernel.SQUARE, count, address(target), 0, 0);
      queuedProducts += count;
    }
  }

  @Override
  public void select(Register target, Bank bank, int first, int count, int[] digits) {
    enqueue(Kernel.SELECT, count, address(target), registers(bank).range(first, count), digits);
  }

  @Override
  public void slice(Table target, int first, Table source, int sourceFirst, int count) {
    long from = entries(source).range(sourceFirst, count);
    enqueue(Kernel.SLICE, count, sliced(target, first, count), from, 0);
  }

  @Override
  public void lookUp(
      Bank targets, int firstTarget, Table table, int first, int count, int[] digits) {
    long target = registers(targets).range(firstTarget, LOOKUPS / width());
    int step = enqueue(Kernel.LOOK_UP, count, target, sliced(table, first, count), 0);
    ByteBuffer steps = queue.bytes();
    for (int i = 0; i < LOOKUPS; i++) {
      steps.put(step + Kernel.STEP_INDEX + i, (byte) digits[i]);
    }
  }

  @Override
  public void gatherVarTime(Register target, Table table, int[] indices) {
    NativeArray entries = entries(table);
    for (int index : indices) {
      Objects.checkIndex(index, entries.size());
    }
    enqueue(Kernel.GATHER, 0, address(target), entries.start(), indices);
  }

  /** A step names only one table, so the entries are first copied side by side. */
  @Override
  public void gatherVarTime(Register target, List<Table> tables, int[] indices) {
    if (staged == stage.size()) {
      flush();
      staged = 0;
    }
    int[] places = new int[width()];
    for (int lane = 0; lane < places.length; lane++) {
      places[lane] = staged++;
      stage.get(places[lane]).copyFrom(entries(tables.get(lane)).get(indices[lane]));
    }
    gatherVarTime(target, stage, places);
  }

  @Override
  public void scatterVarTime(Table table, int[] indices, Register source) {
    NativeArray entries = entries(table);
    for (int index : indices) {
      if (index != Table.NOWHERE) {
        Objects.checkIndex(index, entries.size());
      }
    }
    enqueue(Kernel.SCATTER, 0, entries.start(), address(source), indices);
  }

  @Override
  public void flush() {
    if (queuedSteps > 0) {
      kernel.run(context.start(), queue.start(), queuedSteps);
      queuedSteps = 0;
      queuedProducts = 0;
      checkpoint.run();
    }
  }

  private long address(Register register) {
    return slot(register).address();
  }

  private void enqueue(int operation, int count, long target, long left, int[] indices) {
    if (indices.length != width()) {
      throw new IllegalArgumentException("there must be one index for each lane");
    }
    int step = enqueue(operation, count, target, left, 0);
    ByteBuffer steps = queue.bytes();
    for (int lane = 0; lane < indices.length; lane++) {
      steps.putInt(step + Kernel.STEP_INDEX + Integer.BYTES * lane, indices[lane]);
    }
  }

  /** Returns the offset of the new step. */
  private int enqueue(int operation, int count, long target, long left, long right) {
    if (queuedSteps == QUEUE_STEPS || queuedProducts >= CHECKPOINT_INTERVAL) {
      flush();
    }
    int step = queuedSteps++ * Kernel.STEP_BYTES;
    ByteBuffer steps = queue.bytes();
    steps.putInt(step, operation);
    steps.putInt(step + Kernel.STEP_COUNT, count);
    steps.putLong(step + Kernel.STEP_TARGET, target);
    steps.putLong(step + Kernel.STEP_LEFT, left);
    steps.putLong(step + Kernel.STEP_RIGHT, right);
    return step;
  }
}

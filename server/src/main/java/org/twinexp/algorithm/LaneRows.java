package org.twinexp.algorithm;

import org.twinexp.lanes.Bank;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Table;

/** Rows of which every lane has its own, laid out for the way that they will be read. */
interface LaneRows extends Rows {
  /** Stores each lane as its own factor for one row and one public digit. */
  void store(int row, int digit, Register source);

  static LaneRows create(Lanes lanes, int rows, int rowSize) {
    return lanes.secrecy().hidesExponents()
        ? new Scanned(lanes, lanes.newBank(rows * rowSize), rowSize)
        : new Indexed(lanes, rows, rowSize);
  }

  /** Whole registers, so that one scan serves all lanes. */
  record Scanned(Lanes lanes, Bank bank, int rowSize) implements LaneRows {
    @Override
    public void store(int row, int digit, Register source) {
      lanes.copy(bank.get(row * rowSize + digit), source);
    }

    @Override
    public void fetch(Register target, int row, int[] digits) {
      lanes.select(target, bank, row * rowSize, rowSize, digits);
    }
  }

  /** Table entries, so that a lane reads only the one that it needs. */
  final class Indexed implements LaneRows {
    private final Lanes lanes;
    private final Table table;
    private final int rowSize;
    private final int[] indices;

    Indexed(Lanes lanes, int rows, int rowSize) {
      this.lanes = lanes;
      this.table = lanes.newTable(rows * rowSize * lanes.width());
      this.rowSize = rowSize;
      this.indices = new int[lanes.width()];
    }

    @Override
    public void store(int row, int digit, Register source) {
      for (int lane = 0; lane < indices.length; lane++) {
        indices[lane] = index(row, digit, lane);
      }
      lanes.scatterVarTime(table, indices, source);
    }

    /** Stores each lane as its own factor for its own digit. */
    void update(int row, int[] digits, Register source) {
      lanes.scatterVarTime(table, indices(row, digits), source);
    }

    @Override
    public void fetch(Register target, int row, int[] digits) {
      lanes.gatherVarTime(target, table, indices(row, digits));
    }

    private int[] indices(int row, int[] digits) {
      for (int lane = 0; lane < indices.length; lane++) {
        indices[lane] = index(row, digits[lane], lane);
      }
      return indices;
    }

    private int index(int row, int digit, int lane) {
      return (row * rowSize + digit) * indices.length + lane;
    }
  }
}

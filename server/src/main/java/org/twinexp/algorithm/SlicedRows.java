package org.twinexp.algorithm;

import java.util.List;
import org.twinexp.lanes.Cost;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Table;

/** Builds rows of subset products, one in each lane, and stores them for {@link Lanes#lookUp}. */
public final class SlicedRows {
  /** The group sizes m whose 2^m subsets one lookup can choose among. */
  public static final List<Integer> GROUP_SIZES = List.of(4, 5, 6, 7, 8);

  private final Lanes lanes;
  private final int rowSize;
  private final SubsetProducts subsets;
  private final Table unsliced;

  SlicedRows(Lanes lanes, int groupSize) {
    this.lanes = lanes;
    this.rowSize = 1 << groupSize;
    this.subsets = new SubsetProducts(lanes, groupSize);
    this.unsliced = lanes.newTable(lanes.width() * rowSize);
  }

  /** Counts what slicing adds to so many rows: about one more move of each entry. */
  static Cost slicingCost(int rows, int groupSize, int width) {
    return Cost.ofMoves((double) (rows << groupSize) / width);
  }

  /** Returns the register in which the caller puts member i of each lane's group. */
  Register factor(int i) {
    return subsets.factor(i);
  }

  /** Stores lane j as row {@code firstRow + j}, of a table that has so many rows. */
  void store(Table table, int firstRow, int rows) {
    int count = Math.min(lanes.width(), rows - firstRow);
    subsets.forEach(new RowsInLanes(lanes, unsliced, rowSize, 0, count)::store);
    for (int lane = 0; lane < count; lane++) {
      lanes.slice(table, (firstRow + lane) * rowSize, unsliced, lane * rowSize, rowSize);
    }
  }
}

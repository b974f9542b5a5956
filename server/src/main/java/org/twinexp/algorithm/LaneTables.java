package org.twinexp.algorithm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Table;

/** A fixed-base table for each lane, so that powers of different bases can fill one pass. */
final class LaneTables {
  private final Lanes lanes;
  private final List<Table> tables;
  private final List<Table> ofLane = new ArrayList<>();
  private boolean mixed;

  /** Takes one table for each exponent. All were built by the same method. */
  LaneTables(Lanes lanes, List<Table> tables) {
    this.lanes = lanes;
    this.tables = tables;
  }

  /** Gives the lanes the tables from {@code first} on. Idle lanes read the last one. */
  void startPass(int first) {
    ofLane.clear();
    for (int lane = 0; lane < lanes.width(); lane++) {
      ofLane.add(tables.get(Math.min(first + lane, tables.size() - 1)));
    }
    mixed = Collections.frequency(ofLane, ofLane.get(0)) < ofLane.size();
  }

  void gatherVarTime(Register target, int[] indices) {
    if (mixed) {
      lanes.gatherVarTime(target, ofLane, indices);
    } else {
      lanes.gatherVarTime(target, ofLane.get(0), indices);
    }
  }

  /** Views the tables as rows of 2^digitBits entries. */
  Rows rows(int digitBits) {

    int[] indices = new int[lanes.width()];
    return (target, row, digits) -> {
      for (int lane = 0; lane < indices.length; lane++) {
        indices[lane] = (row << digitBits) + digits[lane];
      }
      gatherVarTime(target, indices);
    };
  }
}

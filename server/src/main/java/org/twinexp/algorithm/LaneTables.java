package org.twinexp.algorithm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.twinexp.lanes.Bank;
import org.twinexp.lanes.Lanes;
import org.twinexp.lanes.Register;
import org.twinexp.lanes.Table;

/** A fixed-base table for each lane, so that powers of different bases can fill one pass. */
final class LaneTables {
  private final Lanes lanes;
  private final List<Table> tables;
  private final List<Table> ofLane = new ArrayList<>();
  private final Bank answers;
  private List<Table> distinct = List.of();

  /** Takes one table for each exponent. All were built by the same method. */
  LaneTables(Lanes lanes, List<Table> tables) {
    this.lanes = lanes;
    this.tables = tables;
    this.answers = lanes.newBank(lanes.width());
  }

  /** Gives the lanes the tables from {@code first} on. Idle lanes read the last one. */
  void startPass(int first) {
    ofLane.clear();
    for (int lane = 0; lane < lanes.width(); lane++) {
      ofLane.add(tables.get(Math.min(first + lane, tables.size() - 1)));
    }
    distinct = ofLane.stream().distinct().toList();
  }

  void gatherVarTime(Register target, int[] indices) {
    if (distinct.size() == 1) {
      lanes.gatherVarTime(target, distinct.get(0), indices);
    } else {
      lanes.gatherVarTime(target, ofLane, indices);
    }
  }

  /** Views the tables as rows of 2^digitBits entries. */
  Rows rows(int digitBits) {
    if (lanes.secrecy().hidesExponents()) {
      return (target, row, digits) -> scan(target, row << digitBits, 1 << digitBits, digits);
    }
    int[] indices = new int[lanes.width()];
    return (target, row, digits) -> {
      for (int lane = 0; lane < indices.length; lane++) {
        indices[lane] = (row << digitBits) + digits[lane];
      }
      gatherVarTime(target, indices);
    };
  }

  /** Scans each distinct table once. Every lane then selects its own table's answer. */
  private void scan(Register target, int first, int count, int[] digits) {
    if (distinct.size() == 1) {
      lanes.scan(target, distinct.get(0), first, count, digits);
      return;
    }
    for (int i = 0; i < distinct.size(); i++) {
      lanes.scan(answers.get(i), distinct.get(i), first, count, digits);
    }
    int[] choices = new int[lanes.width()];
    Arrays.setAll(choices, lane -> distinct.indexOf(ofLane.get(lane)));
    lanes.select(target, answers, 0, distinct.size(), choices);
  }
}

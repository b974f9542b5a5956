package org.twinexp.engine.tables;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * Divides memory among bases. It gives out one step at a time, from no table to a table or from a
 * table to a larger one, and always the step that saves the most time for each byte.
 */
final class Allotment {
  /** A table that a base could have, and the seconds that it would save. */
  record Option(TableDesign design, double saving) {}

  /**
   * What one base asks for.
   *
   * @param options smallest first
   * @param required whether it gets the first option in any case
   */
  record Bid(List<Option> options, boolean required) {
    /** Returns what it would get from unlimited memory. */
    Optional<TableDesign> best() {
      return options.stream()
          .filter(option -> required || option.saving() > 0)
          .max(Comparator.comparingDouble(Option::saving))
          .map(Option::design);
    }
  }

  private record Step(int bidder, Option to, long bytes, double savingPerByte) {}

  private final List<Bid> bids;
  private final List<Optional<Option>> granted = new ArrayList<>();
  private final PriorityQueue<Step> steps =
      new PriorityQueue<>(Comparator.comparingDouble(step -> -step.savingPerByte));
  private long left;

  Allotment(List<Bid> bids, long budget) {
    this.bids = bids;
    left = budget;
    for (Bid bid : bids) {
      granted.add(bid.required() ? Optional.of(bid.options().get(0)) : Optional.empty());
      left -= bid.required() ? bid.options().get(0).design().bytes() : 0;
    }
  }

  /** Returns each bid's design, if it gets one. */
  List<Optional<TableDesign>> divide() {
    IntStream.range(0, bids.size()).forEach(this::queueBestStep);
    for (Step step; (step = steps.poll()) != null; ) {
      if (step.bytes() <= left) {
        left -= step.bytes();
        granted.set(step.bidder(), Optional.of(step.to()));
      }
      queueBestStep(step.bidder());
    }
    return granted.stream().map(option -> option.map(Option::design)).toList();
  }

  /** A step may skip sizes, since a small table may save nothing where a larger one does. */
  private void queueBestStep(int bidder) {
    long hasBytes = granted.get(bidder).map(option -> option.design().bytes()).orElse(0L);
    double hasSaving = granted.get(bidder).map(Option::saving).orElse(0.0);
    Step best = null;
    for (Option option : bids.get(bidder).options()) {
      long bytes = option.design().bytes() - hasBytes;
      double savingPerByte = (option.saving() - hasSaving) / bytes;
      if (bytes > 0 && bytes <= left && savingPerByte > (best == null ? 0 : best.savingPerByte())) {
        best = new Step(bidder, option, bytes, savingPerByte);
      }
    }
    if (best != null) {
      steps.add(best);
    }
  }
}

package org.twinexp.engine.planning;

import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.lanes.Arithmetic;
import org.twinexp.lanes.Lanes;

/**
 * Work that is planned and not yet started. It gives factors of a request's outputs.
 *
 * @param seconds the estimated work
 * @param factors the most factors that it gives, by the same estimate
 * @param start queues the tasks; the future ends only when none of them is left
 */
public record Plan(
    double seconds, int factors, Function<Turn, CompletableFuture<List<Factor>>> start) {
  /** What it takes to queue and run a task that does nothing. */
  static final double TASK_SECONDS = 5e-6;

  /** One factor of one output. */
  public record Factor(int output, BigInteger value) {
    /** Leaves the value out, so that no log can hold it. */
    @Override
    public String toString() {
      return "Factor of " + output;
    }
  }

  /** Plans one task. Its first result belongs to the output of the first owner, and so on. */
  static Plan task(double seconds, List<Term> owners, Function<Turn, List<BigInteger>> work) {
    Function<List<BigInteger>, List<Factor>> label =
        values ->
            IntStream.range(0, values.size())
                .mapToObj(i -> new Factor(owners.get(i).output(), values.get(i)))
                .toList();
    return new Plan(
        seconds + TASK_SECONDS,
        owners.size(),
        turn -> turn.run(() -> label.apply(work.apply(turn))));
  }

  /** Plans such a task on lanes that it opens. */
  static Plan task(
      Arithmetic arithmetic,
      double seconds,
      List<Term> owners,
      Function<Lanes, List<BigInteger>> work) {
    return task(
        seconds + arithmetic.prices().open(),
        owners,
        turn -> arithmetic.compute(turn::checkpoint, work));
  }

  /** Runs all side by side, and queues their tasks in this order. */
  static Plan all(List<Plan> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    return new Plan(
        parts.stream().mapToDouble(Plan::seconds).sum(),
        parts.stream().mapToInt(Plan::factors).sum(),
        turn ->
            Turn.all(parts.stream().map(part -> part.start.apply(turn)).toList())
                .thenApply(lists -> lists.stream().flatMap(List::stream).toList()));
  }

  /** Makes this plan wait for other work. */
  Plan after(double otherSeconds, Function<Turn, CompletableFuture<?>> other) {
    return new Plan(
        otherSeconds + seconds,
        factors,
        turn -> other.apply(turn).thenCompose(done -> start.apply(turn)));
  }

  Plan orIfCheaper(Plan other) {
    return other.seconds < seconds ? other : this;
  }
}

package org.twinexp.engine.planning;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.twinexp.algorithm.Batches;
import org.twinexp.algorithm.BucketProduct;
import org.twinexp.algorithm.ProductMethod;
import org.twinexp.algorithm.SlicedProduct;
import org.twinexp.algorithm.SlicedRows;
import org.twinexp.algorithm.SubsetProduct;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.lanes.Arithmetic;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.Cheapest;
import org.twinexp.lanes.Secrecy;

/** Plans one product as blocks whose tables fit in a task's working memory. */
final class ProductPlanner {
  private static final int MAX_TABLE_BITS = 14;

  /** Each block repeats the squarings. Using more threads may raise the work by this factor. */
  private static final double MAX_PARALLEL_WASTE = 1.3;

  private final Backends backends;
  private final BatchPlanner batches;
  private final Secrecy secrecy;
  private final int threads;
  private final List<ProductMethod> methods = new ArrayList<>();

  /** Equal blocks by one method. */
  record Blocks(
      Arithmetic arithmetic, ProductMethod method, int size, int count, double secondsEach) {
    double seconds() {
      return count * (secondsEach + arithmetic.prices().open());
    }
  }

  ProductPlanner(Backends backends, BatchPlanner batches, Secrecy secrecy, int threads) {
    this.backends = backends;
    this.batches = batches;
    this.secrecy = secrecy;
    this.threads = threads;
    if (secrecy.hidesExponents()) {
      SlicedRows.GROUP_SIZES.forEach(size -> methods.add(new SlicedProduct(size)));
    } else {
      for (int bits = 1; bits <= MAX_TABLE_BITS; bits++) {
        methods.add(new SubsetProduct(bits));
        methods.add(new BucketProduct(bits));
      }
    }
  }

  /** Plans terms of one output. */
  Plan plan(List<Term> terms) {
    return Plan.all(Term.runs(terms, 2.0 / 3).stream().map(this::planRun).toList());
  }

  /** Chooses blocks for as many threads as are worth it. */
  Blocks blocks(BigInteger modulus, int length, int count) {
    Blocks alone = cheapest(modulus, length, count, 1);
    for (int parts = threads; parts > 1; parts /= 2) {
      Blocks shared = cheapest(modulus, length, count, parts);
      if (shared.seconds() <= MAX_PARALLEL_WASTE * alone.seconds()) {
        return shared;
      }
    }
    return alone;
  }

  private Plan planRun(List<Term> terms) {
    Blocks blocks = blocks(terms.get(0).modulus(), terms.get(0).length(), terms.size());
    List<Plan> tasks = new ArrayList<>();
    for (int first = 0; first < terms.size(); first += blocks.size()) {
      List<Term> block = Batches.slice(terms, first, blocks.size());
      int length = block.get(0).length();
      tasks.add(
          Plan.task(
              blocks.arithmetic(),
              blocks.secondsEach(),
              Batches.slice(block, 0, blocks.arithmetic().width()),
              l -> blocks.method().factors(l, Term.bases(block), Term.exponents(block), length)));
    }
    return Plan.all(tasks).orIfCheaper(batches.plan(terms));
  }

  /** Finds the least work in a number of blocks that is a multiple of {@code parts}. */
  private Blocks cheapest(BigInteger modulus, int length, int count, int parts) {
    Cheapest<Blocks> cheapest = new Cheapest<>();
    for (Arithmetic arithmetic : backends.serving(modulus, secrecy)) {
      int entries = (int) (Turn.WORKING_BYTES / arithmetic.prices().entryBytes());
      for (ProductMethod method : methods) {
        int capacity = method.capacity(entries, arithmetic.width());
        if (capacity > 0) {
          int number = Batches.ceilDiv(Batches.ceilDiv(count, capacity), parts) * parts;
          int size = Batches.ceilDiv(count, number);
          double each = arithmetic.seconds(method.cost(size, length, arithmetic.width()));
          Blocks blocks = new Blocks(arithmetic, method, size, Batches.ceilDiv(count, size), each);
          cheapest.offer(blocks, blocks.seconds());
        }
      }
    }
    return cheapest.get().orElseThrow();
  }
}

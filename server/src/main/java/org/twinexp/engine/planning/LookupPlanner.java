package org.twinexp.engine.planning;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.twinexp.algorithm.Batches;
import org.twinexp.engine.scheduling.Turn;
import org.twinexp.engine.tables.Need;
import org.twinexp.engine.tables.SharedTable;
import org.twinexp.engine.tables.TableCache;
import org.twinexp.engine.tables.TableDesign;
import org.twinexp.engine.tables.TableKey;
import org.twinexp.engine.tables.TableSource;
import org.twinexp.lanes.Arithmetic;
import org.twinexp.lanes.Secrecy;
import org.twinexp.lanes.Table;

/**
 * Plans the terms of one request. Those of a base are looked up in a table where that is cheaper,
 * and the others go to the {@link ShortProductPlanner}.
 */
record LookupPlanner(TableSource source, ShortProductPlanner direct, Tasks tasks, Secrecy secrecy) {
  /** A request builds tables for at most this many of its bases, which bounds its memory. */
  private static final int MAX_OWN_TABLES = 16;

  /** Fewer terms never pay for a table, whose squarings fill only one lane. */
  private static final int MIN_TERMS_TO_BUILD = 3;

  /** A table serves shorter exponents in proportion, so only far shorter ones get another. */
  private static final double LEAST_SHARE_OF_LENGTH = 0.51;

  /** The terms that one table could serve, longest first. */
  private record Use(List<Term> terms, Need need) {}

  private record Lookup(Term term, SharedTable table) {}

  /**
   * The estimate is for the tables that are kept now. They are taken only in the plan's first task,
   * so that a job holds none while it waits in the queue.
   */
  Plan plan(List<Term> terms, int outputs) {
    List<List<Term>> runs = mostUsedFirst(terms);
    List<Use> uses = price(terms, outputs, Batches.slice(runs, 0, TableCache.MAX_CLAIMS));
    List<Term> rest = runs.stream().skip(uses.size()).flatMap(List::stream).toList();
    Plan estimate = plan(uses, rest, source::offer);
    return new Plan(
        estimate.seconds(),
        estimate.factors(),
        turn -> {
          TableSource.Loan loan = source.lend();
          return turn.run(() -> plan(uses, rest, loan::take))
              .thenCompose(plan -> plan.start().apply(turn))
              .whenComplete((factors, failure) -> loan.end());
        });
  }

  private Plan plan(List<Use> uses, List<Term> rest, Function<Need, Optional<SharedTable>> tables) {
    List<Term> withoutTable = new ArrayList<>(rest);
    Map<TableDesign, List<Lookup>> byDesign = new LinkedHashMap<>();
    for (Use use : uses) {
      SharedTable table = tables.apply(use.need()).orElse(null);
      if (table == null) {
        withoutTable.addAll(use.terms());
      } else {
        List<Lookup> lookups = byDesign.computeIfAbsent(table.design(), d -> new ArrayList<>());
        use.terms().forEach(term -> lookups.add(new Lookup(term, table)));
      }
    }
    // The longest tasks are queued first, so that the threads end together.
    List<Plan> parts = new ArrayList<>(List.of(direct.plan(withoutTable)));
    byDesign.forEach((design, lookups) -> parts.add(lookUp(design, lookups)));
    return Plan.all(parts);
  }

  private static List<List<Term>> mostUsedFirst(List<Term> terms) {
    List<List<Term>> runs = new ArrayList<>();
    for (List<Term> sameSign : Term.groups(terms, Term::negative)) {
      for (List<Term> sameBase : Term.groups(sameSign, Term::base)) {
        runs.addAll(Term.runs(sameBase, LEAST_SHARE_OF_LENGTH));
      }
    }
    runs.sort(Comparator.comparingInt(run -> -run.size()));
    return runs;
  }

  /**
   * Says what each run would take without a table. A term is cheap where its output needs the
   * squarings anyway, for a base that can have no table.
   */
  private List<Use> price(List<Term> terms, int outputs, List<List<Term>> runs) {
    int[] sizes = new int[outputs];
    terms.forEach(term -> sizes[term.output()]++);
    List<TableKey> keys = runs.stream().map(run -> key(run.get(0))).toList();
    long mayBuild =
        runs.stream().limit(MAX_OWN_TABLES).filter(run -> run.size() >= MIN_TERMS_TO_BUILD).count();
    Map<Integer, Term> payers = new HashMap<>();
    for (int i = (int) mayBuild; i < runs.size(); i++) {
      if (!source.knows(keys.get(i))) {
        for (Term term : runs.get(i)) {
          payers.merge(term.output(), term, BinaryOperator.minBy(Term.LONGEST_FIRST));
        }
      }
    }
    List<Use> uses = new ArrayList<>();
    for (List<Term> run : runs) {
      int length = run.get(0).length();
      double seconds = 0;
      for (Term term : run) {
        Term payer = payers.getOrDefault(term.output(), term);
        boolean squared = !payer.base().equals(term.base()) && payer.length() >= term.length();
        seconds += direct.secondsPerTerm(length, sizes[term.output()], squared);
      }
      int i = uses.size();
      uses.add(new Use(run, new Need(keys.get(i), run.size(), length, seconds, i < mayBuild)));
    }
    return uses;
  }

  private TableKey key(Term term) {
    return TableKey.covering(
        term.modulus(), term.base().given(), term.negative(), term.length(), secrecy);
  }

  /** Tables of one design share their passes. */
  private Plan lookUp(TableDesign design, List<Lookup> lookups) {
    lookups.sort(Comparator.comparing(Lookup::term, Term.LONGEST_FIRST));
    List<Term> terms = lookups.stream().map(Lookup::term).toList();
    List<SharedTable> tables = lookups.stream().map(Lookup::table).toList();
    Arithmetic arithmetic = design.arithmetic();
    List<Plan> parts = new ArrayList<>();
    for (int first = 0; first < terms.size(); ) {
      int length = terms.get(first).length();
      List<Term> task = tasks.next(terms, first, arithmetic.width(), design.passSeconds(length, 1));
      List<SharedTable> theirs = Batches.slice(tables, first, task.size());
      parts.add(
          Plan.task(
              arithmetic,
              design.useSeconds(length, task.size(), new HashSet<>(theirs).size()),
              task,
              lanes -> {
                List<Table> entries = theirs.stream().map(SharedTable::entries).toList();
                return design.method().powers(lanes, entries, Term.exponents(task), length);
              }));
      first += task.size();
    }
    Map<SharedTable, Term> unbuilt = new LinkedHashMap<>();
    lookups.stream()
        .filter(l -> !l.table().isBuilt())
        .forEach(l -> unbuilt.put(l.table(), l.term()));
    return Plan.all(parts)
        .after(
            unbuilt.size() * design.buildSeconds(),
            turn ->
                Turn.all(
                    unbuilt.entrySet().stream()
                        .map(each -> each.getKey().build(turn, each.getValue()::baseOrInverse))
                        .toList()));
  }
}

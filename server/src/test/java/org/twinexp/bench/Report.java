package org.twinexp.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.twinexp.backend.BackendChoice;
import org.twinexp.backend.RealBackend;
import org.twinexp.backend.UnavailableException;

/**
 * Prints the engine's figures for each back end that this machine can run.
 *
 * <p>Arguments: {@code --full}, the back ends and the sections to run; all of them if none is
 * named. The sections {@code http}, {@code start} and {@code capacity} also measure any jars that
 * are named.
 */
public final class Report {
  private static final List<String> SECTIONS =
      List.of(
          "kernel",
          "http",
          "start",
          "scaling",
          "grid",
          "tables",
          "shuffle",
          "elections",
          "capacity",
          "estimates");

  private static final List<String> BACKENDS = List.of("ifma", "fma", "gmp");

  private Report() {}

  public static void main(String[] args) throws Exception {
    boolean full = List.of(args).contains("--full");
    List<String> named = SECTIONS.stream().filter(List.of(args)::contains).toList();
    List<String> jars = Stream.of(args).filter(word -> word.endsWith(".jar")).toList();
    for (RealBackend backend : backends(args)) {
      String name = backend.get().name();
      System.out.println("\n## Engine on " + backend.get() + ", against " + RealBackend.gmp());
      JmhReport jmh = new JmhReport(backend, full);
      HttpReport http = new HttpReport(name, full);
      for (String section : named.isEmpty() ? SECTIONS : named) {
        switch (section) {
          case "kernel" -> new KernelReport(backend.get()).print();
          case "http" -> http.speed(jars);
          case "start" -> http.start(jars);
          case "scaling" -> http.scaling();
          case "grid" -> {
            jmh.batch();
            jmh.grid();
          }
          case "tables" -> jmh.tableSizes(Path.of("server/target/fixed-base-" + name + ".svg"));
          case "elections" -> new ElectionReport(backend).print();
          case "capacity" -> {
            for (int selections : full ? List.of(37, 100) : List.of(37)) {
              new RealBallots(selections).print(name, jars, full ? 15 : 5);
            }
          }
          case "estimates" -> new EstimateReport(name).print();
          default -> jmh.shuffle();
        }
      }
    }
  }

  /** Takes the kernel that a server would for each name. */
  private static List<RealBackend> backends(String[] args) {
    List<String> named = BACKENDS.stream().filter(List.of(args)::contains).toList();
    List<RealBackend> backends = new ArrayList<>();
    for (String name : named.isEmpty() ? BACKENDS : named) {
      try {
        BackendChoice choice = BackendChoice.valueOf(name.toUpperCase(Locale.ROOT));
        backends.add(RealBackend.like(choice.pick(RealBackend.gmp()).backend()));
      } catch (UnavailableException e) {
        System.out.println("\n## SKIPPED: the " + name + " back end, since " + e.getMessage());
      }
    }
    return backends;
  }
}

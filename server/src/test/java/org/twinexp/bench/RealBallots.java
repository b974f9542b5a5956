package org.twinexp.bench;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.twinexp.engine.Election;
import org.twinexp.engine.Formulas;
import org.twinexp.http.ServerProcess;
import org.twinexp.http.TestServer;
import org.twinexp.http.Wire;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Secrecy;

/**
 * Counts the verified Swiss Post ballots that a core serves in a second over HTTP, with both of a
 * voter's requests. The election's bases are named. Several servers take turns, so that a drift of
 * the machine falls on all alike.
 */
final class RealBallots {

  private static final int VOTERS_AT_ONCE = 6;
  private static final int ROUNDS = 3;

  private final Numbers numbers = new Numbers(12);
  private final int selections;
  private final Election election;

  /** The oracle is slow, so it checks one output of each request, after the measurement. */
  private final List<BooleanSupplier> checks = new ArrayList<>();

  RealBallots(int selections) {
    this.selections = selections;
    election = new Election(numbers, numbers.prime(512).pow(6), selections);
  }

  /** Measures this build, and beside it any jars of others. */
  void print(String backend, List<String> jars, double seconds) throws IOException {
    List<ServerProcess> servers = new ArrayList<>();
    try {
      String[] settings = settings(backend);
      servers.add(new ServerProcess(LoadBenchmark.JVM, settings));
      for (String jar : jars) {
        servers.add(new ServerProcess(LoadBenchmark.JVM, List.of("-jar", jar), settings));
      }
      servers.forEach(server -> rate(server, true, 2 * seconds));
      double[][] rates = new double[2 * servers.size()][ROUNDS];
      for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < rates.length; i++) {
          rates[i][round] = rate(servers.get(i / 2), i % 2 == 0, seconds);
        }
      }
      Markdown.table(
          "Swiss Post ballots of " + selections + ", a second and core",
          "Server",
          "Drafted",
          "Not drafted",
          "Resident");
      for (int i = 0; i < servers.size(); i++) {
        Markdown.row(
            i == 0 ? "this build" : jars.get(i - 1),
            Markdown.ratio(Markdown.median(rates[2 * i])),
            Markdown.ratio(Markdown.median(rates[2 * i + 1])),
            Markdown.kilobytes(servers.get(i).residentKilobytes()));
      }
    } finally {
      for (ServerProcess server : servers) {
        server.close();
      }
    }
    if (!checks.parallelStream().allMatch(BooleanSupplier::getAsBoolean)) {
      throw new AssertionError("a ballot has a wrong result");
    }
  }

  private String[] settings(String backend) {
    List<String> settings = new ArrayList<>(List.of("twinexp.backend=" + backend));
    for (int i = 0; i < election.known().size(); i++) {
      settings.add("twinexp.cache.bases[%d].modulus=0x%x".formatted(i, election.modulus()));
      settings.add("twinexp.cache.bases[%d].base=0x%x".formatted(i, election.known().get(i)));
    }
    return settings.toArray(String[]::new);
  }

  /**
   * Keeps the server busy for so many seconds, and returns the voters for each second of its
   * processor time.
   */
  private double rate(ServerProcess server, boolean drafted, double seconds) {
    Queue<CompletableFuture<Void>> voting = new ArrayDeque<>();
    long start = System.nanoTime();
    double before = LoadBenchmark.processorSeconds(server.process().toHandle());
    int done = 0;
    while (LoadBenchmark.secondsSince(start) < seconds || !voting.isEmpty()) {
      while (LoadBenchmark.secondsSince(start) < seconds && voting.size() < VOTERS_AT_ONCE) {
        List<Formulas> requests = election.ballot(drafted);
        voting.add(
            CompletableFuture.allOf(send(server, requests.get(0)), send(server, requests.get(1))));
      }
      if (!voting.isEmpty()) {
        voting.remove().join();
        done++;
      }
    }
    return done / (LoadBenchmark.processorSeconds(server.process().toHandle()) - before);
  }

  private CompletableFuture<Void> send(ServerProcess server, Formulas formulas) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + Wire.EVALUATE))
            .header("Content-Type", "application/cbor")
            .POST(
                HttpRequest.BodyPublishers.ofByteArray(
                    Wire.cbor(Wire.withSecret(Secrecy.EXPONENT, Wire.evaluate(formulas)))))
            .build();
    var answer = TestServer.HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    int output = numbers.below(formulas.outputs().size());
    checks.add(
        () ->
            Wire.results(Wire.CBOR.readTree(answer.join().body()))
                .get(output)
                .equals(formulas.result(formulas.outputs().get(output))));
    return answer.thenRun(() -> {});
  }
}

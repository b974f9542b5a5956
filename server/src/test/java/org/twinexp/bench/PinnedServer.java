package org.twinexp.bench;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigInteger;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.twinexp.http.ServerProcess;
import org.twinexp.http.TestServer;

/** A server process that is confined to the first cores, and a JSON client for it. Linux only. */
final class PinnedServer implements AutoCloseable {
  private final ServerProcess server;

  /** A body, with the start that its answer must have. */
  record Request(String route, String body, String expected) {
    static Request batch(Workload work) {
      return new Request("batch", body(work, "bases", hex(work.bases())), firstResult(work));
    }

    static Request fixedBase(Workload work) {
      return new Request("fixed-base", body(work, "base", hex(work.base())), firstResult(work));
    }

    /** The oracle would take far longer than the benchmark, so only the form is checked. */
    static Request product(Workload work) {
      return new Request("product", body(work, "bases", hex(work.bases())), "{\"result\":\"");
    }

    Request withSecret(String secret) {
      return new Request(route, "{\"secret\":\"" + secret + "\"," + body.substring(1), expected);
    }

    private static String firstResult(Workload work) {
      return "{\"results\":[" + hex(work.base().modPow(work.exponents().get(0), work.modulus()));
    }

    private static String body(Workload work, String field, String value) {
      return "{\"modulus\":%s,\"%s\":%s,\"exponents\":%s}"
          .formatted(hex(work.modulus()), field, value, hex(work.exponents()));
    }

    private static String hex(BigInteger value) {
      return '"' + value.toString(16) + '"';
    }

    private static String hex(List<BigInteger> values) {
      return values.stream().map(Request::hex).collect(Collectors.joining(",", "[", "]"));
    }
  }

  PinnedServer(int cores, String backend, String... settings)
      throws IOException, InterruptedException {
    this(ServerProcess.THIS_BUILD, cores, backend, settings);
  }

  PinnedServer(List<String> program, int cores, String backend, String... settings)
      throws IOException, InterruptedException {
    List<String> all = new ArrayList<>(List.of(settings));
    all.addAll(List.of("twinexp.backend=" + backend, "twinexp.limits.work-seconds=600"));
    // A heap that is all resident from the start leaves native memory as the only thing to grow.
    server =
        new ServerProcess(
            List.of(
                "-XX:ActiveProcessorCount=" + cores, "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch"),
            program,
            all.toArray(String[]::new));
    String pid = String.valueOf(server.process().pid());
    Process pin = new ProcessBuilder("taskset", "-a", "-p", "-c", "0-" + (cores - 1), pid).start();
    if (pin.waitFor() != 0) {
      throw new IOException("taskset could not pin the server");
    }
  }

  /** Waits for the readiness probe, as an orchestrator does. */
  void awaitReady() throws IOException {
    URL probe = URI.create("http://127.0.0.1:" + server.port() + "/readyz").toURL();
    while (((HttpURLConnection) probe.openConnection()).getResponseCode() != 200) {
      TestServer.pause(50);
    }
  }

  /** Returns the seconds from the first byte sent to the last byte of the answer. */
  double time(Request request) throws IOException {
    URI uri = URI.create("http://127.0.0.1:" + server.port() + "/api/v1/" + request.route());
    byte[] body = request.body().getBytes(StandardCharsets.US_ASCII);
    long start = System.nanoTime();
    HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
    connection.setRequestProperty("Content-Type", "application/json");
    connection.setRequestProperty("Accept", "application/json");
    connection.setDoOutput(true);
    try (OutputStream out = connection.getOutputStream()) {
      out.write(body);
    }
    try (InputStream in = connection.getInputStream()) {
      byte[] answer = in.readAllBytes();
      double seconds = (System.nanoTime() - start) * 1e-9;
      if (!new String(answer, StandardCharsets.US_ASCII).startsWith(request.expected())) {
        throw new IOException("wrong answer from " + request.route());
      }
      return seconds;
    }
  }

  long residentKilobytes() throws IOException {
    return server.residentKilobytes();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}

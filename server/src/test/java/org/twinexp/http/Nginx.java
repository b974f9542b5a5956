package org.twinexp.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real nginx on a free loopback port, with the shipped configuration less its TLS. */
final class Nginx implements AutoCloseable {
  private final int port = freePort();
  private final Path log;
  private final Process process;

  /** Skips the test if nginx is not installed. */
  Nginx(Path folder, int firstReplica, int secondReplica) throws IOException {
    String program = program();
    String site =
        Files.readString(Path.of("deploy/nginx/twinexp.conf"))
            .replace(":8091", ":" + firstReplica)
            .replace(":8092", ":" + secondReplica)
            .replace("listen 443 ssl", "listen 127.0.0.1:" + port)
            .replace("http2 on;", "")
            .replaceAll("ssl_.*;", "");
    String temporary =
        Stream.of("client_body", "fastcgi", "proxy", "scgi", "uwsgi")
            .map(kind -> kind + "_temp_path " + folder.resolve(kind) + ";")
            .collect(Collectors.joining(" "));
    Path configuration = folder.resolve("nginx.conf");
    Files.writeString(
        configuration,
        """
        daemon off; master_process off; pid %s; error_log stderr info;
        events { worker_connections 1000; }
        http { access_log /dev/stderr; %s
        %s }
        """
            .formatted(folder.resolve("nginx.pid"), temporary, site));
    log = folder.resolve("nginx.log");
    process =
        new ProcessBuilder(program, "-e", "stderr", "-c", configuration.toString())
            .redirectError(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    // nginx writes this file once it listens.
    TestServer.await(() -> Files.exists(folder.resolve("nginx.pid")) || !process.isAlive());
    assertThat(process.isAlive()).as(log()).isTrue();
  }

  int port() {
    return port;
  }

  /** Returns all that nginx would log under a main configuration that logs everything. */
  String log() throws IOException {
    return Files.readString(log);
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static String program() {
    return Stream.concat(
            Stream.of(System.getenv("PATH").split(File.pathSeparator, -1)), Stream.of("/usr/sbin"))
        .map(folder -> Path.of(folder, "nginx"))
        .filter(Files::isExecutable)
        .map(Path::toString)
        .findFirst()
        .orElseGet(() -> abort("nginx is not installed"));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

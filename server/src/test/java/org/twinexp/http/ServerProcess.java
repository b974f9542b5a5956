package org.twinexp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.twinexp.Application;

/** A server in a process of its own, on a free loopback port. */
public final class ServerProcess implements AutoCloseable {
  public static final List<String> THIS_BUILD =
      List.of("-cp", System.getProperty("java.class.path"), Application.class.getName());

  private static final Pattern STARTED = Pattern.compile("Tomcat started on port (\\d+)");

  private final Path log = Files.createTempFile("twinexp", ".log");
  private final Process process;
  private final int port;

  public ServerProcess(List<String> jvmOptions, String... settings) throws IOException {
    this(jvmOptions, THIS_BUILD, settings);
  }

  /** Starts the program that these arguments of {@code java} name, such as a released jar. */
  public ServerProcess(List<String> jvmOptions, List<String> program, String... settings)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(tool("java")));
    command.addAll(jvmOptions);
    command.addAll(program);
    command.addAll(List.of("--server.address=127.0.0.1", "--server.port=0"));
    for (String setting : settings) {
      command.add("--" + setting);
    }
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Matcher started = STARTED.matcher("");
    while (!started.reset(log()).find()) {
      if (!process.isAlive()) {
        throw new IOException("the server did not start:\n" + log());
      }
      TestServer.pause(50);
    }
    port = Integer.parseInt(started.group(1));
  }

  /** Returns the path of a program of the running JDK. */
  public static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  public Process process() {
    return process;
  }

  public int port() {
    return port;
  }

  public long residentKilobytes() throws IOException {
    Process ps = new ProcessBuilder("ps", "-o", "rss=", "-p", "" + process.pid()).start();
    return Long.parseLong(new String(ps.getInputStream().readAllBytes(), UTF_8).strip());
  }

  public String log() throws IOException {
    return Files.readString(log);
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Files.delete(log);
  }
}

package org.twinexp.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Runs the C compiler and other programs for the tests of the kernel. */
final class Tools {
  static final Path KERNEL = Path.of("src/main/c").toAbsolutePath();

  /** Two JVMs run the tests side by side, and each has a folder of its own. */
  static final Path OUTPUT =
      Path.of("target/kernel-tests", System.getProperty("fork", "1")).toAbsolutePath();

  private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();

  record Outcome(int status, String output) {}

  private Tools() {}

  /** Makes the exception that skips a test, and says why where the build's output shows it. */
  static TestAbortedException skip(String reason) {
    if (REPORTED.add(reason)) {
      System.err.println("SKIPPED: " + reason);
    }
    return new TestAbortedException(reason);
  }

  static void require(String program, String purpose) {
    if (Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .noneMatch(folder -> Files.isExecutable(Path.of(folder, program)))) {
      throw skip(purpose + ", since " + program + " is not on PATH");
    }
  }

  /** Compiles with warnings as errors. The flags are split at spaces. */
  static Path compile(String name, String flags, Path... sources) {
    return compileWith("cc", name, flags, sources);
  }

  static Path compileWith(String compiler, String name, String flags, Path... sources) {
    require(compiler, "the tests that compile a kernel");
    Path result = OUTPUT.resolve(name);
    List<String> command =
        new ArrayList<>(List.of(compiler, "-I" + KERNEL, "-o", result.toString()));
    Stream.of(sources).map(Path::toString).forEach(command::add);
    command.addAll(List.of(("-std=c11 -Wall -Wextra -Werror " + flags).split(" ", -1)));
    Outcome outcome = run(new ProcessBuilder(command));
    assertThat(outcome.status()).as(outcome.output()).isZero();
    return result;
  }

  static void requireLinuxOnX86(String purpose) {
    if (!(System.getProperty("os.name") + System.getProperty("os.arch")).equals("Linuxamd64")) {
      throw skip(purpose + ", which needs Linux on x86-64");
    }
  }

  static Outcome run(ProcessBuilder command) {
    try {
      Path log = Files.createTempFile(Files.createDirectories(OUTPUT), "output", ".txt");
      command.directory(OUTPUT.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
      Process process = command.start();
      try {
        assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("%s ends", command.command()).isTrue();
        return new Outcome(process.exitValue(), Files.readString(log));
      } finally {
        process.destroyForcibly();
        Files.delete(log);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}

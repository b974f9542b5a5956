package org.twinexp.http.settings;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.web.cors.CorsConfiguration;

/**
 * Settings as people type them. Each works as meant, draws a warning, or is refused with its place.
 */
class TypedSettingsTest {
  private static final BigInteger P = BigInteger.TWO.pow(255).subtract(BigInteger.valueOf(19));
  private static final BigInteger Q = BigInteger.TWO.pow(127).subtract(BigInteger.ONE);
  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  @ConfigurationPropertiesScan("org.twinexp")
  @EnableConfigurationProperties({ServerProperties.class, LifecycleProperties.class})
  @Import({SettingsReview.class, GroupsTakeNoValue.class})
  static class Settings {}

  record Reading(
      List<String> warnings,
      List<String> origins,
      Set<BigInteger> moduli,
      Environment values,
      List<Object> bound) {}

  enum Source {
    ARGUMENTS,
    ENVIRONMENT,
    PROPERTIES,
    YAML;

    String spell(String name) {
      return this == ENVIRONMENT
          ? name.replaceAll("[-\\]]", "").replaceAll("[.\\[]", "_").toUpperCase(Locale.ROOT)
          : name;
    }
  }

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --twinexp.wam-up=1s                | twinexp.wam-up is not | nearest is twinexp.warm-up
          --twinexp.warm.up=1s               | twinexp.warm.up is not | nearest is twinexp.warm-up
          --twinexp.acess.origins=*          | twinexp.acess.origins is not | nearest is twinexp.access.origins
          --twinxep.threads=1                | twinxep.threads is not | nearest is twinexp.threads
          --twinexp_threads=1                | twinexp_threads is not | nearest is twinexp.threads
          --warm-up=1s                       | warm-up is not | nearest is twinexp.warm-up
          --spring.twinexp.threads=1         | spring.twinexp.threads is not | ignored
          twinexp.threads=1                  | argument twinexp.threads | ignored
          -twinexp.threads=1                 | argument -twinexp.threads | ignored
          --twinexp.threads                  | twinexp.threads | its default applies
          TWINEXP_LIMITS_ITEM=5              | TWINEXP_LIMITS_ITEM is not | nearest is TWINEXP_LIMITS_ITEMS
          TWINEXP_WARMUPP=1s                 | TWINEXP_WARMUPP is not | nearest is TWINEXP_WARMUP
          TWINEXP_CACHE=1GB                  | TWINEXP_CACHE is not | ignored
          TWINEXP_ACCESS_TOKENKEYS=          | twinexp.access.token-keys | its default applies
          --twinexp.access.origins=          | twinexp.access.origins | empty list
          --twinexp.access.origins=https://zürich.example | twinexp.access.origins | xn--
          --twinexp.access.origins=https://a.example?x=1  | twinexp.access.origins | no browser sends
          --twinexp.access.moduli=           | twinexp.access.moduli | allows every modulus
          --twinexp.access.moduli=65537      | twinexp.access.moduli[0] | read as hex, a number of 19 bits
          --twinexp.access.moduli=dd ff      | twinexp.access.moduli[0] | one number of 16 bits
          --twinexp.cache.bases[0].modulus=65537 | twinexp.cache.bases[0].modulus | read as hex
          --twinexp.timeouts.work=120        | twinexp.timeouts.work | read as 120 ms
          TWINEXP_QUEUE_MAXWAIT=20           | twinexp.queue.max-wait | read as 20 ms
          --server.tomcat.keep-alive-timeout=20 | server.tomcat.keep-alive-timeout | read as 20 ms
          --twinexp.cache.size=256           | twinexp.cache.size | read as 256 bytes
          --twinexp.limits.body-bytes=32     | twinexp.limits.body-bytes | read as 32 bytes
          TWINEXP_OPERATOR="canton-a"        | twinexp.operator | quotes included
          TWINEXP_OPERATOR=Gen\uFFFD\uFFFDve   | twinexp.operator | garbled
          SERVER_ADDRESS=0.0.0.0             | twinexp.operator | beyond loopback
          SERVER_ADDRESS=                    | twinexp.operator | beyond loopback
          --twinexp.access.trusted-proxies=::1 | twinexp.operator | beyond loopback
          --server.ssl.bundle=a;--management.server.port=9 | management.server.ssl.enabled | HTTPS
          """)
  void aDoubtfulSettingIsNamedWithItsReading(String typed, String name, String reading) {
    assertThat(read(typed.split(";", -1)).warnings())
        .singleElement()
        .asString()
        .contains(name, reading);
  }

  @ParameterizedTest
  @EnumSource
  void aMisspeltRuleOfAccessStopsTheStart(Source source) {
    String name = "twinexp.access.token-key";

    assertThat(refusal(() -> read(source, Map.of(name, "keys.json"))))
        .contains(source.spell(name) + " is not a setting", "The nearest is");
  }

  @ParameterizedTest
  @EnumSource
  void aNameThatSetsNothingDrawsAWarningInEveryOtherGroup(Source source) throws IOException {
    Map<String, String> unknown = new TreeMap<>();
    Stream.of("", "budget.", "cache.", "limits.", "queue.", "timeouts.")
        .forEach(group -> unknown.put("twinexp." + group + "colour", "true"));
    unknown.put("twinexp.constant-time", "true");
    unknown.put("twinexp.cache", "1GB");
    unknown.put("twinexp.timeouts", "100s");

    assertThat(read(source, unknown).warnings())
        .containsExactlyInAnyOrderElementsOf(
            unknown.keySet().stream()
                .map(name -> source.spell(name) + " is not a setting, and was ignored")
                .toList());
  }

  @Test
  void soundSettingsInAnySpellingDrawNoWarning() {
    Reading reading =
        read(
            "--twinexp.budget.secondsPerMinute=10",
            "--twinexp.fixed_base_method=comb",
            "--twinexp.limits.body-bytes=1000000",
            "--twinexp.queue.max-wait=0",
            "--twinexp.timeouts.work=2m",
            "--twinexp.warm-up=3s",
            "TWINEXP_ACCESS_TOKENKEYS=keys.json",
            "--twinexp.access.moduli=65,0x101,ffff fffb",
            "--twinexp.access.origins=https://*.a.example,http://[::1]:8080,http://localhost:[*]",
            "SERVER_ADDRESS=0.0.0.0",
            "TWINEXP_OPERATOR=Genève",
            "TWINEXP_LIMITS_MODULUS_BITS=4096",
            "TWINEXP_LIMITS_OPERANDBITS=4096",
            "TWINEXP_BUDGET_EXEMPT_0=::1",
            "TWINEXP_BUDGET_EXEMPT_1_=10.0.0.1",
            "TWINEXP_CACHE_BASES_0_MODULUS=0x65",
            "TWINEXP_CACHE_BASES_0_EXPONENTBITS=256",
            "TWINEXP_PORT=tcp://10.0.0.1:80",
            "TWINEXP_A_PORT_80_TCP_ADDR=10.0.0.1",
            "TWINEXP_SERVICE_HOST=10.0.0.1",
            "TWINEXP_SERVICE_PORT_HTTP=80",
            "TWINE_USERNAME=a",
            "THREADS=2");

    assertThat(reading.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "https://Vote.example, https://vote.example",
    "HTTPS://VOTE.EXAMPLE/, https://vote.example",
    "https://b.example:443, https://b.example",
    "http://b.example:80/, http://b.example",
    "https://*.B.example:443, https://a.b.example",
    "https://b.example:80, https://b.example:80",
    "capacitor://Localhost, capacitor://Localhost"
  })
  void anOriginMatchesWhatTheBrowserSends(String typed, String sent) {
    Reading reading = read("--twinexp.access.origins=" + typed);
    CorsConfiguration cors = new CorsConfiguration().setAllowedOriginPatterns(reading.origins());

    assertThat(cors.checkOrigin(sent)).isEqualTo(sent);
    assertThat(cors.checkOrigin(sent + "1")).isNull();
    assertThat(reading.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"[0x65]", "0x65", "[65]", "['0x65']", "[065]", "[0x6_5]", "\r\n  - &p 0x65 # p"})
  void unquotedYamlIsReadAsTyped(String moduli) throws IOException {
    Reading reading = readYaml("twinexp.access.moduli: " + moduli);

    assertThat(reading.moduli()).containsExactly(BigInteger.valueOf(0x65));
    assertThat(reading.warnings()).allMatch(warning -> moduli.equals("[065]"));
  }

  @Test
  void soAreLongNumbersKnownBasesAndFilesFromWindows() throws IOException {
    Path file = folder.resolve("windows.yaml");
    String yaml =
        """
        twinexp:
          access: { moduli: [&p 0x%x, 1e1] }
          cache:
            bases: [{ modulus: *p, base: 0x10 }]
        """
            .formatted(P);
    Files.writeString(file, yaml.replace("\n", "\r\n"), UTF_16);

    Reading reading = read("--spring.config.additional-location=" + file);

    assertThat(reading.moduli()).containsExactlyInAnyOrder(P, BigInteger.valueOf(0x1e1));
    assertThat(reading.values().getProperty("twinexp.cache.bases[0].base")).isEqualTo("0x10");
    assertThat(reading.values().getProperty("twinexp.cache.bases[0].modulus"))
        .isEqualTo("0x" + P.toString(16));
  }

  @ParameterizedTest
  @ValueSource(strings = {"|", ">", ""})
  void twoPrimesOnTwoLinesAreTwoModuli(String style) throws IOException {
    Reading reading = readYaml("twinexp.access.moduli: %s\n  %x\n  %x".formatted(style, P, Q));

    assertThat(reading.moduli()).containsExactlyInAnyOrder(P, Q);
    assertThat(reading.warnings()).singleElement().asString().contains("read as 2 moduli");
  }

  @ParameterizedTest
  @ValueSource(strings = {" ", "\n  ", ":"})
  void onePrimeInGroupsIsOneModulus(String gap) throws IOException {
    String groups = P.toString(16).replaceAll("(.{8})(?!$)", "$1" + gap);

    Reading reading = readYaml("twinexp.access.moduli: |\n  " + groups);

    assertThat(reading.moduli()).containsExactly(P);
    assertThat(reading.warnings()).isEmpty();
  }

  @Test
  void slipsInYamlAreNamed() throws IOException {
    assertThat(readYaml("twinexp:\n  operator: no\n  cache:\naccess:\n  moduli: [b]").warnings())
        .satisfiesExactly(
            warning -> assertThat(warning).startsWith("access.moduli[0] is not a setting"),
            warning -> assertThat(warning).contains("twinexp.operator", "read as false"));
  }

  @Test
  void aNameThatIsNotAsciiIsReadRightlyOrDrawsAWarning() throws IOException {
    Path properties = Files.writeString(folder.resolve("a.properties"), "twinexp.operator=Zürich");
    Reading yaml = readYaml("twinexp.operator: Zürich");

    assertThat(read("--spring.config.additional-location=" + properties).warnings())
        .singleElement()
        .asString()
        .contains("twinexp.operator", "Z\\u00C3\\u00BCrich", "garbled");
    assertThat(yaml.values().getProperty("twinexp.operator")).isEqualTo("Zürich");
    assertThat(yaml.warnings()).isEmpty();
  }

  @Test
  void aFolderOfSettingsKeepsItsProfilesAndPlainNumbers() throws IOException {
    Files.writeString(
        folder.resolve("application.yaml"),
        """
        twinexp: { operator: 1.10, access.moduli: 0x65, limits.items: 1_000 }
        ---
        spring.config.activate.on-profile: other
        twinexp.operator: other
        """);

    Reading reading = read("--spring.config.additional-location=" + folder + "/");

    assertThat(reading.moduli()).containsExactly(BigInteger.valueOf(0x65));
    assertThat(reading.values().getProperty("twinexp.operator")).isEqualTo("1.10");
    assertThat(reading.values().getProperty("twinexp.limits.items", int.class)).isEqualTo(1000);
    assertThat(reading.warnings()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void whiteSpaceAroundAValueOfAnyTypeIsIgnored(Source source) throws IOException {
    Map<String, String> plain =
        Map.of(
            "twinexp.timeouts.work", "100s",
            "twinexp.warm-up", "1s",
            "twinexp.cache.size", "1MB",
            "twinexp.threads", "3",
            "twinexp.budget.seconds-per-minute", "1.5",
            "twinexp.backend", "gmp",
            "twinexp.operator", "canton-a",
            "twinexp.access.trusted-proxies[0]", "10.0.0.0/8",
            "server.address", "127.0.0.2",
            "spring.lifecycle.timeout-per-shutdown-phase", "110s");
    Map<String, String> padded = new HashMap<>(plain);
    padded.replaceAll((name, value) -> " " + value + " \t");

    Reading reading = read(source, padded);

    assertThat(reading.bound())
        .usingRecursiveComparison()
        .withEqualsForType((a, b) -> a.strip().equals(b.strip()), String.class)
        .isEqualTo(read(source, plain).bound());
    assertThat(reading.bound())
        .contains(new Identity("canton-a"))
        .filteredOn(Timeouts.class::isInstance)
        .extracting("work")
        .containsExactly(Duration.ofSeconds(100));
    assertThat(reading.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          twinexp:~  operator:\\ta                     | line 2, column 12 | TAB
          twinexp:~\\toperator: a                      | line 2, column 1  | TAB
          a: 1~b: "hunter2~c: 1                       | line 2, column 4  | quoted scalar
          a: hunter2~b: 1~a: 2                        | line 3, column 1  | duplicate key a
          twinexp:~  operator: Genève                 | line 2            | not UTF-8
          a: hunter2~~über: 1                         | line 3            | not UTF-8
          a: 1~b: \\032                                | line 2            | control character
          twinexp:~  timeouts:~    work: soon         | - 3:11            | not a valid duration
          twinexp:~  timeouts:~    work: 0s           | - 3:11            | between 100ms and 1d
          twinexp.budget.exempt:~- ::1~- hunter2      | - 3:3             | exempt[1] must be
          a: 1~twinexp.budget.exempt: ::1,hunter2     | - 2:24            | exempt[1] must be
          a: 1~twinexp.access.origins:~- vote.example | - 3:3             | must hold * or origins
          a: 1~twinexp.cache.bases: [0x65]            | - 2:23            | cache.bases[0]
          a: 1~twinexp.access.moduli: [b, xyz]        | - 2:28            | modulus in hex
          """)
  void aFaultInYamlFromWindowsIsNamedWithItsLine(String lines, String place, String cause) {
    byte[] yaml = lines.translateEscapes().replace("~", "\r\n").getBytes(WINDOWS_1252);

    assertThat(refusal(() -> readFile("settings.yaml", yaml)))
        .contains("settings.yaml", place, cause)
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "ARGUMENTS, commandLineArgs",
    "ENVIRONMENT, TWINEXP_QUEUE_MAXWAIT",
    "PROPERTIES, settings.properties] - 1:24"
  })
  void aBadValueIsNamedWithItsSource(Source source, String place) {
    for (String value : List.of("soon", "-1s")) {
      assertThat(refusal(() -> read(source, Map.of("twinexp.queue.max-wait", value))))
          .contains("twinexp.queue.max-wait", place);
    }
  }

  @Test
  void aValueThatIsOverriddenIsNotBlamed() throws IOException {
    Path file = Files.writeString(folder.resolve("settings.yaml"), "twinexp.limits.items: 5");

    assertThat(
            refusal(
                () ->
                    read("--spring.config.additional-location=" + file, "TWINEXP_LIMITS_ITEMS=0")))
        .contains("TWINEXP_LIMITS_ITEMS")
        .doesNotContain("settings.yaml");
  }

  /** Checks that the start fails with a short report and no stack trace, and returns the report. */
  private static String refusal(ThrowingCallable start) {
    PrintStream console = System.out;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setOut(new PrintStream(log, true, UTF_8));
    try {
      assertThatThrownBy(start).isInstanceOf(RuntimeException.class);
    } finally {
      System.setOut(console);
    }
    String report = log.toString(UTF_8);
    assertThat(report).contains("APPLICATION FAILED TO START").doesNotContain("\tat ");
    return report;
  }

  private Reading readYaml(String yaml) throws IOException {
    return readFile("settings.yaml", yaml.getBytes(UTF_8));
  }

  private Reading readFile(String name, byte[] content) throws IOException {
    Path file = Files.write(folder.resolve(name), content);
    return read("--spring.config.additional-location=" + file);
  }

  private Reading read(Source source, Map<String, String> settings) throws IOException {
    String form =
        switch (source) {
          case ARGUMENTS -> "--%s=%s";
          case ENVIRONMENT, PROPERTIES -> "%s=%s";
          case YAML -> "%s: '%s'";
        };
    String[] lines =
        settings.entrySet().stream()
            .map(setting -> form.formatted(source.spell(setting.getKey()), setting.getValue()))
            .toArray(String[]::new);
    return switch (source) {
      case ARGUMENTS, ENVIRONMENT -> read(lines);
      case PROPERTIES -> readFile("settings.properties", String.join("\n", lines).getBytes(UTF_8));
      case YAML -> readYaml(String.join("\n", lines));
    };
  }

  /** Starts the settings alone. What begins in upper case is an environment variable. */
  private static Reading read(String... typed) {
    Map<String, Object> variables = new HashMap<>(Map.of("SERVER_ADDRESS", "127.0.0.1"));
    Stream.of(typed)
        .filter(TypedSettingsTest::isVariable)
        .forEach(variable -> variables.put(variable.split("=", 2)[0], variable.split("=", 2)[1]));
    StandardEnvironment environment = new StandardEnvironment();
    String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    environment
        .getPropertySources()
        .replace(name, new SystemEnvironmentPropertySource(name, variables));
    try (var context =
        new SpringApplicationBuilder(Settings.class)
            .web(WebApplicationType.NONE)
            .environment(environment)
            .properties("logging.level.root=error")
            .run(Stream.of(typed).filter(word -> !isVariable(word)).toArray(String[]::new))) {
      Access access = context.getBean(Access.class);
      return new Reading(
          context.getBean(SettingsReview.class).warnings(),
          access.origins(),
          access.allowedModuli(context.getBean(Limits.class)),
          environment,
          List.copyOf(context.getBeansWithAnnotation(ConfigurationProperties.class).values()));
    }
  }

  private static boolean isVariable(String typed) {
    return Character.isUpperCase(typed.charAt(0));
  }
}

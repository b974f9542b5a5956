package org.twinexp.http.settings;

import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.stereotype.Component;
import org.springframework.util.unit.DataSize;

/** Warns at start of settings that are valid, but may not say what the operator meant. */
@Component
final class SettingsReview implements SmartInitializingSingleton {
  private static final Logger LOG = LoggerFactory.getLogger(SettingsReview.class);

  /** Those of Spring Boot's own settings that the docs offer and that have a unit. */
  private static final Map<String, Class<?>> SPRINGS =
      Map.of(
          "server.tomcat.keep-alive-timeout", Duration.class,
          "spring.lifecycle.timeout-per-shutdown-phase", Duration.class);

  /** A byte that Java could not decode, or two bytes of UTF-8 that it took for two letters. */
  private static final Pattern GARBLED = Pattern.compile("\\x{FFFD}|[\\xC2-\\xF4][\\x80-\\xBF]");

  private final ConfigurableApplicationContext context;
  private final ConfigurableEnvironment environment;
  private final Access access;
  private final List<String> warnings = new ArrayList<>();

  SettingsReview(ConfigurableApplicationContext context, Access access, Limits limits) {
    this.context = context;
    this.access = access;
    environment = context.getEnvironment();
    reviewNamesAndValues();
    reviewArguments();
    Origins.review(access.origins(), warnings::add);
    reviewNumbers(limits);
    reviewOperator();
    reviewManagementPort();
  }

  List<String> warnings() {
    return warnings;
  }

  @Override
  public void afterSingletonsInstantiated() {
    warnings.forEach(warning -> LOG.warn("{}.", warning));
  }

  private void reviewNamesAndValues() {
    SettingNames names =
        new SettingNames(
            Stream.of(context.getBeanNamesForAnnotation(ConfigurationProperties.class))
                .<Class<?>>map(context::getType)
                .toList());
    for (var source : environment.getPropertySources()) {
      if (source instanceof EnumerablePropertySource<?> listed) {
        names.review(listed, warnings::add);
      }
    }
    names.types().forEach(this::reviewValue);
    SPRINGS.forEach(this::reviewValue);
  }

  private void reviewValue(String name, Class<?> type) {
    Object given = type.isRecord() ? null : environment.getProperty(name, Object.class);
    if (given == null || type == List.class) {
      return;
    }
    String text = given.toString().strip();
    boolean bare = text.matches("\\+?0*[1-9]\\d*");
    if (text.isEmpty()) {
      warnings.add(name + " was given no value, so its default applies");
    } else if (type == String.class && !(given instanceof String)) {
      warnings.add(name + " is not in quotes, and was read as " + text);
    } else if (type == Duration.class && bare) {
      warnings.add(
          "%s has no unit, and was read as %s ms. For seconds, write %2$ss".formatted(name, text));
    } else if (type == DataSize.class && bare && (text.length() < 4 || !name.contains("bytes"))) {
      warnings.add(
          "%s has no unit, and was read as %s bytes. Add B, KB or MB".formatted(name, text));
    }
  }

  /** Spring takes only {@code --name=value} for a setting. */
  private void reviewArguments() {
    for (String word : environment.getProperty("nonOptionArgs", "").split(",", -1)) {
      if (word.contains("twinexp")) {
        warnings.add(
            "The argument %s was ignored. Write a setting as --name=value"
                .formatted(word.split("=", 2)[0]));
      }
    }
  }

  private void reviewNumbers(Limits limits) {
    AllowedModuli.read(access.moduli(), limits, warnings::add);
    if (access.moduli().isEmpty() && environment.containsProperty("twinexp.access.moduli")) {
      warnings.add("twinexp.access.moduli was read as an empty list, which allows every modulus");
    }
    for (int i = 0; environment.containsProperty(knownBase(i, "modulus")); i++) {
      for (String name : List.of(knownBase(i, "modulus"), knownBase(i, "base"))) {
        HexSetting.doubt(name, environment.getProperty(name, "")).ifPresent(warnings::add);
      }
    }
  }

  private static String knownBase(int index, String field) {
    return "twinexp.cache.bases[" + index + "]." + field;
  }

  private void reviewOperator() {
    String name = environment.getProperty("twinexp.operator", "").strip();
    String reading = "twinexp.operator was read as <" + StringEscapeUtils.escapeJava(name) + ">";
    if (GARBLED.matcher(name).find()) {
      warnings.add(
          reading
              + ", which looks garbled, so no token would match it. Give it in application.yaml, or in the environment with LANG=C.UTF-8");
    } else if (name.matches("\".*\"|'.*'")) {
      warnings.add(reading + ", quotes included. An env file or a properties file needs none");
    }
    InetAddress address = environment.getProperty("server.address", InetAddress.class);
    boolean local =
        access.trustedProxies().isEmpty() && address != null && address.isLoopbackAddress();
    if (!local && name.isEmpty()) {
      warnings.add(
          "twinexp.operator is not set, though this server can be reached beyond loopback. Its name is random, so a client cannot notice that it sends both shares to you");
    }
  }

  private void reviewManagementPort() {
    boolean tls =
        Stream.of("key-store", "certificate", "bundle")
                .anyMatch(name -> environment.containsProperty("server.ssl." + name))
            && environment.getProperty("server.ssl.enabled", Boolean.class, true);
    if (tls
        && environment.containsProperty("management.server.port")
        && Stream.of("enabled", "key-store", "certificate", "bundle")
            .noneMatch(name -> environment.containsProperty("management.server.ssl." + name))) {
      warnings.add(
          "server.ssl puts management.server.port on HTTPS too. Set management.server.ssl.enabled to false for probes and scrapers that speak plain HTTP");
    }
  }
}

package org.twinexp.http.settings;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;

/**
 * Reports a broken rule, and where each setting that it names was given: the file and line, the
 * variable or the argument. It adds no value, which might be a secret.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class BrokenRuleReport extends AbstractFailureAnalyzer<FailureAnalyzedException> {
  private static final Pattern SETTING =
      Pattern.compile("(twinexp|server)(\\.[a-z][a-z\\d-]*|\\[\\d+])+");

  private final Environment environment;

  BrokenRuleReport(Environment environment) {
    this.environment = environment;
  }

  @Override
  protected FailureAnalysis analyze(Throwable failure, FailureAnalyzedException brokenRule) {
    FailureAnalysis rule = brokenRule.analysis();
    String places =
        SETTING
            .matcher(rule.getDescription())
            .results()
            .flatMap(name -> entriesOf(ConfigurationPropertyName.of(name.group())).stream())
            .map(entry -> "%n    %s: %s".formatted(entry.getName(), entry.getOrigin()))
            .distinct()
            .collect(joining());
    return new FailureAnalysis(rule.getDescription() + places, rule.getAction(), brokenRule);
  }

  /** Takes the first source that gives the setting, since that one overrides the others. */
  private List<ConfigurationProperty> entriesOf(ConfigurationPropertyName setting) {
    for (var source : ConfigurationPropertySources.get(environment)) {
      // An item may be part of a list with commas, and a list may be given item by item.
      Stream<ConfigurationPropertyName> names =
          setting.isLastElementIndexed()
              ? Stream.of(setting, setting.getParent())
              : Stream.of(setting);
      if (source instanceof IterableConfigurationPropertySource listed) {
        names = Stream.concat(names, listed.filter(setting::isAncestorOf).stream());
      }
      List<ConfigurationProperty> entries =
          names.map(source::getConfigurationProperty).filter(Objects::nonNull).toList();
      if (!entries.isEmpty()) {
        return entries;
      }
    }
    return List.of();
  }
}

package org.twinexp.http.settings;

import java.lang.reflect.RecordComponent;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The names of all settings, as their records declare them, and a search for misspelt ones. */
final class SettingNames {
  private static final String PREFIX = "twinexp";
  private static final Pattern INDEX = Pattern.compile("(?<![a-zA-Z\\d])\\d+");

  /** What Kubernetes sets for each Service, whose name may well begin with ours. */
  private static final Pattern SERVICE_LINK =
      Pattern.compile("\\w+_(SERVICE_HOST|SERVICE_PORT(_\\w+)?|PORT(_\\d+_(TCP|UDP|SCTP)\\w*)?)");

  /** An item of a list has {@code []} in its name. */
  private final Map<String, Class<?>> types = new TreeMap<>();

  SettingNames(List<Class<?>> groups) {
    for (Class<?> group : groups) {
      ConfigurationProperties names = group.getAnnotation(ConfigurationProperties.class);
      if (names != null && names.value().startsWith(PREFIX)) {
        add(names.value(), ResolvableType.forClass(group));
      }
    }
  }

  Map<String, Class<?>> types() {
    return Collections.unmodifiableMap(types);
  }

  /**
   * Warns of each key that seems meant for this server and sets nothing. No value is quoted. Under
   * {@code access} it stops the start instead, since the default there admits everyone.
   */
  void review(EnumerablePropertySource<?> source, Consumer<String> warnings) {
    boolean environment = source instanceof SystemEnvironmentPropertySource;
    for (String key : source.getPropertyNames()) {
      boolean meant =
          environment
              ? hasOurPrefix(key) && !SERVICE_LINK.matcher(key).matches()
              : hasOurPrefix(key) || lacksOnlyThePrefix(key);
      if (!meant || isKnown(key, source)) {
        continue;
      }
      if (letters(key).startsWith(PREFIX + "access")) {
        throw Rules.invalid(key + " is not a setting" + suggestion(key, environment));
      }
      warnings.accept(key + " is not a setting, and was ignored" + suggestion(key, environment));
    }
  }

  private void add(String name, ResolvableType type) {
    types.put(name, type.toClass());
    if (type.toClass() == List.class) {
      add(name + "[]", type.getGeneric());
    } else if (type.toClass().isRecord()) {
      for (RecordComponent part : type.toClass().getRecordComponents()) {
        add(
            name + "." + DataObjectPropertyName.toDashedForm(part.getName()),
            ResolvableType.forType(part.getGenericType()));
      }
    }
  }

  /** Asks Spring, which takes many spellings, whether this key alone would give any setting. */
  private boolean isKnown(String key, EnumerablePropertySource<?> source) {
    ConfigurationPropertySource alone =
        ConfigurationPropertySource.from(
            source instanceof SystemEnvironmentPropertySource
                ? new SystemEnvironmentPropertySource(source.getName(), Map.of(key, ""))
                : new MapPropertySource(source.getName(), Map.of(key, "")));
    String index = INDEX.matcher(key).results().map(MatchResult::group).findFirst().orElse("0");
    // YAML gives an empty section as an empty value. Any other value for a group is lost.
    boolean empty = "".equals(source.getProperty(key));
    return types.entrySet().stream()
        .filter(setting -> empty || !setting.getValue().isRecord())
        .map(setting -> setting.getKey().replace("[]", "[" + index + "]"))
        .map(ConfigurationPropertyName::of)
        .anyMatch(name -> alone != null && alone.getConfigurationProperty(name) != null);
  }

  private static boolean hasOurPrefix(String key) {
    String first = letters(key.split("[._]", 2)[0]);
    return letters(key).contains(PREFIX) || (first.length() > 5 && distance(first, PREFIX) <= 2);
  }

  private boolean lacksOnlyThePrefix(String key) {
    return types.keySet().stream().anyMatch(name -> letters(name).equals(PREFIX + letters(key)));
  }

  private String suggestion(String key, boolean environment) {
    String typed = (hasOurPrefix(key) ? "" : PREFIX) + letters(key);
    return types.entrySet().stream()
        .filter(setting -> !setting.getValue().isRecord())
        .map(Map.Entry::getKey)
        .filter(name -> distance(typed, letters(name)) <= 3)
        .min(Comparator.comparingInt(name -> distance(typed, letters(name))))
        .map(name -> name.replace("[]", environment ? ".0" : "[0]"))
        .map(
            name ->
                environment
                    ? name.replace("-", "").replace('.', '_').toUpperCase(Locale.ROOT)
                    : name)
        .map(name -> ". The nearest is " + name)
        .orElse("");
  }

  private static String letters(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
  }

  private static int distance(String from, String to) {
    return LevenshteinDistance.getDefaultInstance().apply(from, to);
  }
}

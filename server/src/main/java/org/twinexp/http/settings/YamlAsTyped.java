package org.twinexp.http.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.YamlProcessor;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.origin.OriginTrackedValue;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.Resource;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Reads YAML in place of Spring Boot's loader, and leaves each number as the text that was typed.
 * Otherwise an unquoted {@code 0x65} would arrive as {@code 101}, and be read as 0x101.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class YamlAsTyped implements PropertySourceLoader {
  private static final List<Tag> NUMBERS = List.of(Tag.INT, Tag.FLOAT, Tag.TIMESTAMP);

  /** What Java decodes a byte as if it is not UTF-8. */
  private static final int REPLACEMENT_CHARACTER = 0xFFFD;

  @Override
  public String[] getFileExtensions() {
    return new String[] {"yml", "yaml"};
  }

  @Override
  public List<PropertySource<?>> load(String name, Resource file) throws IOException {
    try {
      return new Documents(file).read(name);
    } catch (YAMLException e) {
      String fault = e instanceof MarkedYAMLException marked ? badSyntax(marked) : badText(file, e);
      throw Rules.invalid(file.getDescription() + " cannot be read: " + fault);
    }
  }

  /** Leaves out the parser's excerpt of the file, which might hold a password. */
  private static String badSyntax(MarkedYAMLException e) {
    String problem = at(e.getProblemMark()) + ", " + e.getProblem();
    return e.getContextMark() == null
        ? problem
        : problem + ", " + e.getContext() + " " + at(e.getContextMark());
  }

  private static String at(Mark mark) {
    return "at line %d, column %d".formatted(mark.getLine() + 1, mark.getColumn() + 1);
  }

  /** The parser gives no line for a byte or a character that it refuses, so this looks for it. */
  private static String badText(Resource file, YAMLException e) throws IOException {
    List<String> lines = new String(file.getContentAsByteArray(), UTF_8).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).indexOf(REPLACEMENT_CHARACTER) >= 0) {
        return "line %d is not UTF-8. Save the file as UTF-8".formatted(i + 1);
      }
      if (!StreamReader.isPrintable(lines.get(i))) {
        return "line %d holds a control character".formatted(i + 1);
      }
    }
    return String.valueOf(e.getMessage());
  }

  /** Flattens each document of one file into names and values. */
  private static final class Documents extends YamlProcessor {
    private final Resource file;

    Documents(Resource file) {
      this.file = file;
      setResources(file);
    }

    List<PropertySource<?>> read(String name) {
      List<PropertySource<?>> documents = new ArrayList<>();
      process(
          (flat, tree) ->
              documents.add(
                  new OriginTrackedMapPropertySource(
                      name + " #" + documents.size(), getFlattenedMap(tree))));
      return documents;
    }

    @Override
    protected Yaml createYaml() {
      LoaderOptions options = new LoaderOptions();
      options.setAllowDuplicateKeys(false);
      options.setCodePointLimit(Integer.MAX_VALUE);
      options.setMaxAliasesForCollections(Integer.MAX_VALUE);
      return new Yaml(new Values(file, options));
    }
  }

  /** Builds each value with its place in the file, which Spring names if the value is bad. */
  private static final class Values extends SafeConstructor {
    private final Resource file;

    Values(Resource file, LoaderOptions options) {
      super(options);
      this.file = file;
    }

    @Override
    protected @Nullable Object constructObject(Node node) {
      if (!(node instanceof ScalarNode scalar)) {
        return super.constructObject(node);
      }
      Object value =
          NUMBERS.contains(node.getTag())
              ? scalar.getValue().replace("_", "")
              : super.constructObject(node);
      Mark start = node.getStartMark();
      var place = new TextResourceOrigin.Location(start.getLine(), start.getColumn());
      return OriginTrackedValue.of(value, new TextResourceOrigin(file, place));
    }

    /** Keys are built as values are, but Spring needs them as plain strings. */
    @Override
    protected Map<Object, Object> constructMapping(MappingNode node) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      super.constructMapping(node).forEach((key, value) -> entries.put(String.valueOf(key), value));
      return entries;
    }
  }
}

package org.twinexp.http.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.config.YamlProcessor;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.Resource;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Reads YAML in place of Spring Boot's loader, and leaves each number as the text that was typed.
 * Otherwise an unquoted {@code 0x65} would arrive as {@code 101}, and be read as 0x101.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class YamlAsTyped extends YamlProcessor implements PropertySourceLoader {
  private static final List<Tag> NUMBERS = List.of(Tag.INT, Tag.FLOAT, Tag.TIMESTAMP);

  @Override
  public String[] getFileExtensions() {
    return new String[] {"yml", "yaml"};
  }

  @Override
  public List<PropertySource<?>> load(String name, Resource file) {
    List<PropertySource<?>> documents = new ArrayList<>();
    Supplier<String> next = () -> name + " #" + documents.size();
    setResources(file);
    process(
        (flat, tree) -> documents.add(new MapPropertySource(next.get(), getFlattenedMap(tree))));
    return documents;
  }

  @Override
  protected Yaml createYaml() {
    LoaderOptions options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    options.setCodePointLimit(Integer.MAX_VALUE);
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    return new Yaml(
        new SafeConstructor(options) {
          @Override
          protected Object constructObject(Node node) {
            return node instanceof ScalarNode scalar && NUMBERS.contains(node.getTag())
                ? scalar.getValue().replace("_", "")
                : super.constructObject(node);
          }
        });
  }
}

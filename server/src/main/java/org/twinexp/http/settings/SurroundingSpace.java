package org.twinexp.http.settings;

import java.net.InetAddress;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.GenericConverter;

/**
 * Ignores white space around a time or an address, as Spring does around a number, a size or a
 * choice. Text is left as it is, since a password may end in a space.
 */
final class SurroundingSpace
    implements GenericConverter, ApplicationContextInitializer<ConfigurableApplicationContext> {
  @Override
  public void initialize(ConfigurableApplicationContext context) {
    context.getEnvironment().getConversionService().addConverter(this);
  }

  @Override
  public Set<ConvertiblePair> getConvertibleTypes() {
    return Set.of(
        new ConvertiblePair(String.class, Duration.class),
        new ConvertiblePair(String.class, InetAddress.class));
  }

  @Override
  public @Nullable Object convert(@Nullable Object value, TypeDescriptor from, TypeDescriptor to) {
    return value instanceof String text
        ? ApplicationConversionService.getSharedInstance().convert(text.strip(), from, to)
        : null;
  }
}

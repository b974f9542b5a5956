package org.twinexp.http.settings;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Bindable.BindRestriction;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.stereotype.Component;

/**
 * Skips a value that is given to a whole group, as in {@code twinexp.cache=1GB}, so that it draws
 * the warning for a name that sets nothing. Spring would try to convert it to the group's record.
 */
@Component
final class GroupsTakeNoValue implements ConfigurationPropertiesBindHandlerAdvisor {
  @Override
  public BindHandler apply(BindHandler next) {
    return new AbstractBindHandler(next) {
      @Override
      public <T> @Nullable Bindable<T> onStart(
          ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
        boolean group = target.getType().toClass().isRecord();
        return super.onStart(
            name,
            group ? target.withBindRestrictions(BindRestriction.NO_DIRECT_PROPERTY) : target,
            context);
      }
    };
  }
}

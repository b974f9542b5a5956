package org.twinexp.http;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.twinexp.engine.Calculator;
import org.twinexp.http.admission.Admission;
import org.twinexp.http.admission.Clients;
import org.twinexp.http.settings.Access;
import org.twinexp.http.settings.Budget;
import org.twinexp.http.settings.Identity;
import org.twinexp.http.settings.Limits;
import org.twinexp.http.settings.Queue;
import org.twinexp.http.settings.Timeouts;
import org.twinexp.http.tomcat.Exchange;
import org.twinexp.http.tomcat.TomcatSetup;
import org.twinexp.http.tomcat.Watchdog;
import org.twinexp.http.wire.RequestParser;

/** Wires the HTTP layer together. Spring makes the imported classes by their constructors. */
@Configuration(proxyBeanMethods = false)
@Import({
  ApiFilter.class,
  ComputeRequest.Services.class,
  Cors.class,
  Metrics.class,
  RequestParser.class,
  Watchdog.class
})
class HttpConfiguration {
  @Bean
  Admission admission(Limits limits, Queue queue, Budget budget, Calculator engine) {
    return new Admission(limits, queue, budget, engine.statistics().threads());
  }

  @Bean
  Clients clients(Access access, Budget budget, Identity identity) {
    return Clients.of(access, budget, identity);
  }

  @Bean
  Exchange.Services exchangeServices(
      Timeouts timeouts, Watchdog watchdog, Admission admission, Metrics metrics) {
    return new Exchange.Services(
        timeouts, watchdog, admission::retryAfterSeconds, metrics::refused);
  }

  @Bean
  TomcatSetup tomcatSetup(
      Environment environment, Timeouts timeouts, Watchdog watchdog, Cors cors) {
    return new TomcatSetup(environment, timeouts, watchdog, cors::admit);
  }
}

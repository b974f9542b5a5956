package org.twinexp.http;

import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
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

/** Wires the HTTP layer together. */
@Configuration(proxyBeanMethods = false)
class HttpConfiguration {
  @Bean
  Admission admission(Limits limits, Queue queue, Budget budget, Calculator engine) {
    return new Admission(limits, queue, budget, engine.statistics().threads());
  }

  @Bean
  Metrics metrics(MeterRegistry registry, Calculator engine, Admission admission) {
    return new Metrics(registry, engine, admission);
  }

  @Bean
  ComputeRequest.Services requestServices(
      Calculator engine,
      Admission admission,
      Metrics metrics,
      Limits limits,
      Access access,
      Budget budget,
      Identity identity) {
    return new ComputeRequest.Services(
        Clients.of(access, budget, identity),
        admission,
        new RequestParser(limits, access),
        engine,
        metrics);
  }

  @Bean
  Watchdog watchdog() {
    return new Watchdog();
  }

  @Bean
  Exchange.Services exchangeServices(
      Timeouts timeouts, Watchdog watchdog, Admission admission, Metrics metrics) {
    return new Exchange.Services(
        timeouts, watchdog, admission::retryAfterSeconds, metrics::refused);
  }

  @Bean
  Cors cors(Access access) {
    return new Cors(access.origins());
  }

  @Bean
  FilterRegistrationBean<ApiFilter> apiFilter(
      Cors cors, Exchange.Services exchanges, ComputeRequest.Services requests) {
    FilterRegistrationBean<ApiFilter> registration =
        new FilterRegistrationBean<>(new ApiFilter(cors, exchanges, requests));
    registration.setOrder(Ordered.HIGHEST_PRECEDENCE);
    return registration;
  }

  @Bean
  TomcatSetup tomcatSetup(
      Environment environment, Timeouts timeouts, Watchdog watchdog, Cors cors) {
    return new TomcatSetup(environment, timeouts, watchdog, cors::admit);
  }
}

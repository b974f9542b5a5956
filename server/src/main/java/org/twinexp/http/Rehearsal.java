package org.twinexp.http;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.boot.web.server.servlet.context.AnnotationConfigServletWebServerApplicationContext;
import org.springframework.core.env.AbstractEnvironment;
import org.twinexp.engine.Calculator;
import org.twinexp.http.tomcat.LoopbackTomcat;
import org.twinexp.http.wire.SampleRequest;

/**
 * Warms the JVM before the server listens, so that the first voter finds the code loaded and
 * compiled. Made-up requests go through a throwaway HTTP layer, which has default settings and
 * meters of its own. Without that layer, the first real request takes over half as long again.
 */
public final class Rehearsal {
  @ConfigurationPropertiesScan("org.twinexp.http.settings")
  private static final class DefaultSettings {}

  private Rehearsal() {}

  /** Goes through all kinds of request at least once, and returns how many were answered. */
  public static int run(Calculator engine, Duration duration) throws IOException {
    long end = System.nanoTime() + duration.toNanos();
    try (var layer = new AnnotationConfigServletWebServerApplicationContext()) {
      layer.setEnvironment(new AbstractEnvironment() {});
      layer.getBeanFactory().registerSingleton("engine", engine);
      layer.registerBean(PrometheusMeterRegistry.class, PrometheusConfig.DEFAULT);
      layer.register(DefaultSettings.class, HttpConfiguration.class, LoopbackTomcat.class);
      String host = InetAddress.getLoopbackAddress().getHostAddress();
      int port = LoopbackTomcat.start(layer);
      List<SampleRequest> requests = SampleRequest.ofEveryKind();
      int answered = 0;
      while (answered < requests.size() || System.nanoTime() - end < 0) {
        SampleRequest request = requests.get(answered++ % requests.size());
        var http = new URL("http", host, port, request.path()).openConnection(Proxy.NO_PROXY);
        http.setRequestProperty("Content-Type", request.mediaType());
        http.setDoOutput(true);
        request.body().writeTo(http.getOutputStream());
        http.getInputStream().readAllBytes();
      }
      return answered;
    }
  }
}

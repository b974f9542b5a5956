package org.twinexp.http.tomcat;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.function.BiConsumer;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.core.StandardHost;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.core.env.Environment;
import org.twinexp.http.settings.Rules;
import org.twinexp.http.settings.Timeouts;

/** Puts {@link Protocol} and {@link ProblemValve} into Tomcat, and bounds its connections. */
public final class TomcatSetup
    implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
  /** Tomcat's buffers take about half of this for a busy connection. */
  private static final long HEAP_BYTES_PER_CONNECTION = 200_000;

  private final Timeouts timeouts;
  private final Watchdog watchdog;
  private final BiConsumer<HttpServletRequest, HttpServletResponse> corsHeaders;
  private final boolean boundConnections;

  public TomcatSetup(
      Environment environment,
      Timeouts timeouts,
      Watchdog watchdog,
      BiConsumer<HttpServletRequest, HttpServletResponse> corsHeaders) {
    if (environment.getProperty("server.http2.enabled", Boolean.class, false)) {
      throw Rules.invalid("server.http2.enabled must be false: let a proxy in front speak HTTP/2");
    }
    this.timeouts = timeouts;
    this.watchdog = watchdog;
    this.corsHeaders = corsHeaders;
    boundConnections = !environment.containsProperty("server.tomcat.max-connections");
  }

  @Override
  public void customize(TomcatServletWebServerFactory factory) {
    factory.setProtocol(Protocol.class.getName());
    factory.addConnectorCustomizers(this::tune);
    factory.addContextCustomizers(this::reportProblems);
  }

  private void tune(Connector connector) {
    if (connector.getProtocolHandler() instanceof Protocol protocol) {
      // A second later than an exchange, which can still say why it gives up.
      protocol.setConnectionTimeout((int) timeouts.stall().plusSeconds(1).toMillis());
      protocol.setProperty("socket.txBufSize", Integer.toString(Exchange.SEND_BUFFER_BYTES));
      watchdog.watch(protocol::makeRoom);
      if (boundConnections) {
        long connections = Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_CONNECTION;
        protocol.setMaxConnections((int) Math.min(connections, 65_536));
      }
    }
  }

  private void reportProblems(Context context) {
    StandardHost host = (StandardHost) context.getParent();
    host.setErrorReportValveClass(ProblemValve.class.getName());
    host.addValve(new ProblemValve(corsHeaders));
  }
}

package org.twinexp.http.tomcat;

import java.net.InetAddress;
import java.util.Objects;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.servlet.context.ServletWebServerApplicationContext;

/** Serves a context's filters on a free loopback port. */
public final class LoopbackTomcat extends TomcatServletWebServerFactory {
  LoopbackTomcat(TomcatSetup setup) {
    super(0);
    setAddress(InetAddress.getLoopbackAddress());
    // A filter runs only where a servlet is mapped.
    getSettings().setRegisterDefaultServlet(true);
    setup.customize(this);
  }

  /** Returns the port. It is not logged, since scripts take the real server's from that line. */
  public static int start(ServletWebServerApplicationContext context) {
    LoggingSystem logs = LoggingSystem.get(LoopbackTomcat.class.getClassLoader());
    logs.setLogLevel(TomcatWebServer.class.getName(), LogLevel.WARN);
    try {
      context.refresh();
    } finally {
      logs.setLogLevel(TomcatWebServer.class.getName(), null);
    }
    return Objects.requireNonNull(context.getWebServer()).getPort();
  }
}

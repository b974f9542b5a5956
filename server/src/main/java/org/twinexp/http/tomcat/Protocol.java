package org.twinexp.http.tomcat;

import jakarta.servlet.ServletConnection;
import java.io.IOException;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.coyote.Processor;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.coyote.http11.Http11Processor;
import org.apache.tomcat.util.buf.ByteChunk;
import org.apache.tomcat.util.buf.MessageBytes;
import org.apache.tomcat.util.net.AbstractEndpoint.Handler.SocketState;
import org.apache.tomcat.util.net.NioChannel;
import org.apache.tomcat.util.net.NioEndpoint.NioSocketWrapper;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;

/**
 * Tomcat's HTTP/1.1 with four additions: each request carries a {@link Connection}, the connection
 * time-out applies to the headers as a whole, not to each byte of them, idle connections give way
 * to new ones, and a host's name may have underscores. Public only because Tomcat creates it by
 * name.
 */
public final class Protocol extends Http11NioProtocol {
  /**
   * Keeps an eighth of the connections free, by closing those that have been idle longest. One that
   * has been idle for less than the connection time-out stays, as a silent new one would.
   */
  void makeRoom() {
    Set<SocketWrapperBase<NioChannel>> open = getEndpoint().getConnections();
    int excess = open.size() - getMaxConnections() * 7 / 8;
    if (getMaxConnections() < 0 || excess <= 0) {
      return;
    }
    record Idle(NioSocketWrapper socket, long since) {}
    long latest = System.currentTimeMillis() - getConnectionTimeout();
    open.stream()
        .map(NioSocketWrapper.class::cast)
        .map(socket -> new Idle(socket, socket.getLastWrite()))
        .filter(idle -> idle.since() < latest && idle.socket().getCurrentProcessor() == null)
        .sorted(Comparator.comparingLong(Idle::since))
        .limit(excess)
        .forEach(idle -> Connection.closeIfUnused(idle.socket()));
  }

  @Override
  protected Processor createProcessor() {
    return new Http11Processor(this, getAdapter()) {
      @Override
      protected ServletConnection getServletConnection() {
        return new Connection(super.getServletConnection(), getSocketWrapper());
      }

      // At the end of a chunked body Tomcat calls this even from within a callback, where the
      // events go to a second processor and are lost. Left queued, they run after the callback.
      @Override
      protected void executeDispatches() {
        if (!getRequest().isRequestThread()) {
          super.executeDispatches();
        }
      }

      // Docker Compose gives such names. The server has no use for the name, so any will do.
      @Override
      protected void parseHost(@Nullable MessageBytes host) {
        if (host != null && !host.isNull()) {
          ByteChunk name = host.getByteChunk();
          for (int i = name.getStart(); i < name.getEnd(); i++) {
            if (name.getBuffer()[i] == '_') {
              name.getBuffer()[i] = 'x';
            }
          }
        }
        super.parseHost(host);
      }

      @Override
      public SocketState service(SocketWrapperBase<?> socket) throws IOException {
        SocketState state = super.service(socket);
        boolean withinHeaders = state == SocketState.LONG && !isAsync();
        long elapsed = System.nanoTime() - getRequest().getStartTimeNanos();
        return withinHeaders && TimeUnit.NANOSECONDS.toMillis(elapsed) > getConnectionTimeout()
            ? SocketState.CLOSED
            : state;
      }
    };
  }
}

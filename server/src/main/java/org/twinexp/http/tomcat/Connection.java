package org.twinexp.http.tomcat;

import jakarta.servlet.ServletConnection;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.Lock;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketWrapperBase;

/**
 * What the Servlet API does not offer for a connection: to see that the client has left, to drop
 * it, and to run under the lock that Tomcat holds during its callbacks.
 */
final class Connection implements ServletConnection, Executor {
  private final ServletConnection standard;
  private final SocketWrapperBase<?> socket;
  private final long writeTimeoutMillis;

  Connection(ServletConnection standard, SocketWrapperBase<?> socket) {
    this.standard = standard;
    this.socket = socket;
    writeTimeoutMillis = socket.getWriteTimeout();
  }

  /** Runs a task on one of Tomcat's threads, under the connection's lock. */
  @Override
  public void execute(Runnable task) {
    try {
      socket.execute(
          () -> {
            Lock lock = socket.getLock();
            lock.lock();
            try {
              task.run();
            } finally {
              lock.unlock();
            }
          });
    } catch (RejectedExecutionException e) {
      // Tomcat has stopped.
      socket.close();
    }
  }

  /** Runs a task here and now under the connection's lock, unless another thread has the lock. */
  void runIfIdle(Runnable task) {
    runIfIdle(socket, task);
  }

  /** Closes a connection, unless a request has begun on it. */
  static void closeIfUnused(SocketWrapperBase<?> socket) {
    runIfIdle(
        socket,
        () -> {
          if (socket.getCurrentProcessor() == null) {
            socket.close();
          }
        });
  }

  private static void runIfIdle(SocketWrapperBase<?> socket, Runnable task) {
    Lock lock = socket.getLock();
    if (lock.tryLock()) {
      try {
        task.run();
      } finally {
        lock.unlock();
      }
    }
  }

  /**
   * Looks for the end of the stream without blocking; Tomcat does not watch a socket between the
   * request and the response. The bytes of a pipelined request stay in its buffer. Needs the lock.
   */
  boolean hasClientLeft() {
    try {
      socket.isReadyForRead();
      return false;
    } catch (IOException e) {
      return true;
    }
  }

  /** Tomcat's time-out would cut off a steady reader, whose progress shows only now and then. */
  void suspendWriteTimeout() {
    socket.setWriteTimeout(-1);
  }

  void restoreWriteTimeout() {
    socket.setWriteTimeout(writeTimeoutMillis);
  }

  boolean isClosed() {
    return socket.isClosed();
  }

  /** Closes as Tomcat does on a time-out: a response that is under way stays visibly unfinished. */
  void drop() {
    socket.setError(new IOException("dropped by the server"));
    socket.processSocket(SocketEvent.ERROR, true);
  }

  @Override
  public String getConnectionId() {
    return standard.getConnectionId();
  }

  @Override
  public String getProtocol() {
    return standard.getProtocol();
  }

  @Override
  public String getProtocolConnectionId() {
    return standard.getProtocolConnectionId();
  }

  @Override
  public boolean isSecure() {
    return standard.isSecure();
  }
}

package org.twinexp.http;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.bind.Binder;
import org.twinexp.engine.Calculator;
import org.twinexp.http.settings.Access;
import org.twinexp.http.settings.Limits;
import org.twinexp.http.wire.ParsedRequest;
import org.twinexp.http.wire.Reply;
import org.twinexp.http.wire.ReplyBody;
import org.twinexp.http.wire.RequestParser;
import org.twinexp.http.wire.SampleRequest;

/**
 * Warms the JVM before the server listens, so that the first voter finds the code loaded and
 * compiled. It reads, computes and answers made-up requests of every kind. It has default limits
 * and no meters, so no setting of the operator's stands in the way, and no metric shows it.
 */
public final class Rehearsal {
  private Rehearsal() {}

  /** Returns the number of requests that were answered. */
  public static int run(Calculator engine, Duration duration) throws IOException {
    long end = System.nanoTime() + duration.toNanos();
    Binder defaults = new Binder();
    RequestParser parser =
        new RequestParser(
            defaults.bindOrCreate("limits", Limits.class),
            defaults.bindOrCreate("access", Access.class));
    List<SampleRequest> requests = SampleRequest.ofEveryKind();
    int answered = 0;
    while (answered < requests.size() || System.nanoTime() - end < 0) {
      SampleRequest request = requests.get(answered++ % requests.size());
      var parsed = parser.parse(request.route(), request.format(), request.body(), bytes -> {});
      ReplyBody reply = new ReplyBody(Reply.answer(request.format(), compute(parsed, engine)));
      while (reply.remainingBytes() != 0) {
        reply.writePiece(OutputStream.nullOutputStream());
      }
    }
    return answered;
  }

  private static <T> Reply.Content compute(ParsedRequest<T> parsed, Calculator engine) {
    return parsed.answer().apply(parsed.plan().apply(engine).start().join());
  }
}

package org.twinexp.http;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.twinexp.engine.Calculator;
import org.twinexp.engine.Job;
import org.twinexp.engine.planning.NoInverseException;
import org.twinexp.http.admission.Admission;
import org.twinexp.http.admission.Client;
import org.twinexp.http.admission.Clients;
import org.twinexp.http.tomcat.Exchange;
import org.twinexp.http.wire.Format;
import org.twinexp.http.wire.ParsedRequest;
import org.twinexp.http.wire.Refusal;
import org.twinexp.http.wire.Reply;
import org.twinexp.http.wire.RequestParser;
import org.twinexp.http.wire.Route;

/**
 * The life of one request to compute, in five steps from its headers to its end. An {@link
 * Exchange} calls them as the bytes arrive. Each step makes the checks that it has the facts for,
 * and throws a {@link Refusal}, which skips to the last step.
 */
final class ComputeRequest implements Exchange.Handler {
  /** What all requests share. */
  record Services(
      Clients clients,
      Admission admission,
      RequestParser parser,
      Calculator engine,
      Metrics metrics) {}

  private final Services services;
  private final Route route;
  private final Format format;
  private final Format answerFormat;
  private final Admission.Ticket ticket;
  private final RequestBody body;
  private @Nullable CompletableFuture<?> work;

  /** Step 1: the headers say who is asking, and what is coming. */
  ComputeRequest(Services services, Route route, HttpServletRequest request) {
    this.services = services;
    this.route = route;
    Client client = services.clients().identify(request);
    format = route.bodyFormat(request.getContentType(), request.getHeader("Content-Encoding"));
    answerFormat = route.speaksCbor() ? format.answerFormat(request.getHeader("Accept")) : format;
    ticket = services.admission().open(client, request.getContentLengthLong());
    body = new RequestBody(request.getContentLengthLong());
  }

  /** Step 2: the body arrives, one read at a time. */
  @Override
  public int receive(InputStream source) throws IOException {
    int count = body.appendFrom(source);
    ticket.takeBodyBytes(Math.max(count, 0));
    return count;
  }

  /** Step 3: the body is parsed, and its job is planned, admitted and started. */
  @Override
  public CompletableFuture<Reply> start() {
    long received = System.nanoTime();
    ParsedRequest parsed = services.parser().parse(route, format, body, ticket::takeBytes);
    ticket.endBody();
    ticket.takeBytes(parsed.resultBytes());
    Job job = parsed.plan().apply(services.engine());
    double seconds = ticket.takeWork(job.seconds());
    CompletableFuture<List<BigInteger>> outcome = job.start();
    work = outcome;

    // Step 4: the job ends. This may run on an engine thread, so the reply is encoded later.
    return outcome.handle(
        (result, failure) -> {
          if (failure != null) {
            ticket.stopWork(job.spent().getAsDouble());
            throw explain(failure, parsed);
          }
          ticket.endWork();
          services
              .metrics()
              .computed(route, parsed.powers(), seconds, System.nanoTime() - received);
          return Reply.answer(answerFormat, parsed.answer().apply(result));
        });
  }

  /** Step 5: the reply is sent, the request is refused, or the client has left. */
  @Override
  public void close() {
    if (work != null) {
      work.cancel(false);
    }
    ticket.close();
  }

  private static RuntimeException explain(Throwable failure, ParsedRequest parsed) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    if (cause instanceof NoInverseException noInverse) {
      return Refusal.invalid(
          parsed.exponentPath().apply(noInverse.index())
              + " is negative, and its base has no inverse for this modulus");
    }
    return new CompletionException(cause);
  }
}

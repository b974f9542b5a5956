package org.twinexp.http;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.twinexp.http.tomcat.Exchange;
import org.twinexp.http.wire.Refusal;
import org.twinexp.http.wire.Refusal.Reason;
import org.twinexp.http.wire.Route;

/**
 * Sees every request first. It keeps the routes that compute, and anything else with a body, away
 * from Spring MVC, which would read the body on a blocked thread.
 */
@SuppressWarnings("serial")
@Order(Ordered.HIGHEST_PRECEDENCE)
final class ApiFilter extends HttpFilter {
  private static final String ALLOWED_METHODS = "POST, OPTIONS";

  private final Cors cors;
  private final Exchange.Services exchanges;
  private final ComputeRequest.Services requests;

  ApiFilter(Cors cors, Exchange.Services exchanges, ComputeRequest.Services requests) {
    this.cors = cors;
    this.exchanges = exchanges;
    this.requests = requests;
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String path = request.getServletPath();
    Route route = Route.at(path);
    String method = request.getMethod();
    boolean hasBody =
        request.getContentLengthLong() > 0 || request.getHeader("Transfer-Encoding") != null;

    if (!cors.admit(request, response)) {
      refuse(request, response, Reason.ORIGIN, "this server does not allow the page's origin");
    } else if (route != null && method.equals("POST")) {
      new Exchange(exchanges, request, response)
          .begin(() -> new ComputeRequest(requests, route, request));
    } else if (method.equals("OPTIONS") && !hasBody) {
      response.setHeader("Allow", route != null ? ALLOWED_METHODS : "GET, HEAD, OPTIONS");
      cors.answerPreflight(request, response);
    } else if (route != null) {
      response.setHeader("Allow", ALLOWED_METHODS);
      refuse(request, response, Reason.METHOD, "this route takes POST");
    } else if (!hasBody && (method.equals("GET") || method.equals("HEAD"))) {
      chain.doFilter(request, response);
    } else if (path.equals(InfoController.PATH)) {
      response.setHeader("Allow", "GET, HEAD, OPTIONS");
      refuse(request, response, Reason.METHOD, "this route takes GET, with no body");
    } else {
      refuse(request, response, Reason.NOT_FOUND, Route.NO_SUCH_ROUTE);
    }
  }

  private void refuse(
      HttpServletRequest request, HttpServletResponse response, Reason reason, String detail)
      throws IOException {
    new Exchange(exchanges, request, response)
        .begin(
            () -> {
              throw new Refusal(reason, detail);
            });
  }
}

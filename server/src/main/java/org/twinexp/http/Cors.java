package org.twinexp.http;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.web.cors.CorsConfiguration;
import org.twinexp.http.settings.Access;

/** Sets the CORS headers. No request needs cookies, so credentials are never allowed. */
final class Cors {
  /** A day. Browsers may keep a preflight for less. */
  private static final String PREFLIGHT_SECONDS = "86400";

  private final CorsConfiguration origins = new CorsConfiguration();
  private final boolean anyOrigin;

  Cors(Access access) {
    anyOrigin = access.origins().contains("*");
    origins.setAllowedOriginPatterns(access.origins());
  }

  /** Sets the headers that every response needs, and tells whether the origin is allowed. */
  boolean admit(HttpServletRequest request, HttpServletResponse response) {
    String allowed = "*";
    if (!anyOrigin) {
      response.setHeader("Vary", "Origin");
      String origin = request.getHeader("Origin");
      allowed = origins.checkOrigin(origin);
      if (allowed == null) {
        return origin == null || "same-origin".equals(request.getHeader("Sec-Fetch-Site"));
      }
    }
    response.setHeader("Access-Control-Allow-Origin", allowed);
    response.setHeader("Access-Control-Expose-Headers", "Retry-After");
    return true;
  }

  void answerPreflight(HttpServletRequest request, HttpServletResponse response) {
    response.setStatus(HttpServletResponse.SC_NO_CONTENT);
    response.setHeader("Access-Control-Allow-Methods", "GET, POST");
    response.setHeader("Access-Control-Max-Age", PREFLIGHT_SECONDS);
    // A wildcard would not cover Authorization, which carries the token.
    String headers = request.getHeader("Access-Control-Request-Headers");
    if (headers != null) {
      response.setHeader("Access-Control-Allow-Headers", headers);
    }
  }
}

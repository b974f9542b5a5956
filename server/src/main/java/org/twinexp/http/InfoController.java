package org.twinexp.http;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.CacheControl;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.twinexp.engine.Calculator;
import org.twinexp.http.settings.Identity;
import org.twinexp.http.settings.Limits;
import org.twinexp.http.wire.Route;

/** Tells a client who runs this server, and how to size its requests. */
@RestController
final class InfoController {
  static final String PATH = "/api/v1/info";

  record Info(
      String version,
      String operator,
      String backend,
      PublishedLimits limits,
      List<String> routes) {}

  record PublishedLimits(
      int modulusBits,
      int operandBits,
      int items,
      long bodyBytes,
      double workSeconds,
      double secondsPerPower) {}

  private final Info info;

  InfoController(
      @Value("${spring.application.version}") String version,
      Identity identity,
      Limits limits,
      Calculator engine) {
    PublishedLimits published =
        new PublishedLimits(
            limits.modulusBits(),
            limits.operandBits(),
            limits.items(),
            limits.bodyBytes().toBytes(),
            limits.workSeconds(),
            engine.secondsPerPower());
    List<String> routes = Stream.of(Route.values()).map(Route::lastName).toList();
    info = new Info(version, identity.orRandom(), engine.backend(), published, routes);
  }

  @GetMapping(PATH)
  ResponseEntity<Info> info() {
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_JSON)
        .cacheControl(CacheControl.noCache())
        .body(info);
  }
}

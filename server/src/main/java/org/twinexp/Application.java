package org.twinexp;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.context.ApplicationContextException;
import org.springframework.context.annotation.Bean;
import org.springframework.util.unit.DataSize;
import org.twinexp.backend.BackendChoice;
import org.twinexp.backend.GmpBackend;
import org.twinexp.backend.UnavailableException;
import org.twinexp.engine.Engine;
import org.twinexp.engine.tables.CacheStatistics;
import org.twinexp.engine.tables.KnownBase;
import org.twinexp.http.Rehearsal;

/** Starts a server, on the fastest back end that works here. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
public class Application {
  private static final Logger LOG = LoggerFactory.getLogger(Application.class);

  public static void main(String[] args) {
    SpringApplication.run(Application.class, args);
  }

  @Bean
  Engine engine(EngineProperties properties) {
    Duration warmUp = properties.warmUp();
    try {
      GmpBackend gmp = GmpBackend.load();
      var knownBases = properties.knownBases();
      BackendChoice.Pick pick = properties.backend().pick(gmp);
      LOG.info("Back end: {}. A 3072-bit power takes {}", pick.backend(), pick.times());
      pick.warnings().forEach(LOG::warn);
      if (!warmUp.isZero()) {
        // An engine of its own keeps the rehearsal out of the cache and the metrics.
        try (Engine understudy = new Engine(pick.backend(), gmp, properties.settings())) {
          LOG.info("Warmed up with {} requests", Rehearsal.run(understudy, warmUp));
        } catch (IOException | ApplicationContextException e) {
          LOG.warn("The warm-up failed, so the first requests will be slower", e);
        }
      }
      Engine engine = new Engine(pick.backend(), gmp, properties.settings());
      prepare(engine, knownBases, properties.cache().size());
      return engine;
    } catch (UnavailableException | IllegalArgumentException e) {
      throw new FailureAnalyzedException(
          "The engine cannot start: " + e.getMessage() + ".", "See docs/deployment.md.", e);
    }
  }

  private static void prepare(Engine engine, List<KnownBase> bases, DataSize cacheSize) {
    DataSize useful = DataSize.ofBytes(engine.prepare(bases));
    CacheStatistics built = engine.statistics().cache();
    if (!bases.isEmpty()) {
      LOG.info(
          "Built {} tables of {} kB in all for {} named bases",
          built.tables(),
          built.bytes() >> 10,
          bases.size());
    }
    if (useful.compareTo(cacheSize) > 0) {
      LOG.warn(
          "The tables of twinexp.cache.bases are too small to serve every ballot. Name fewer bases, or raise twinexp.cache.size to {}MB.",
          useful.toMegabytes() + 1);
    }
  }

  /** Spring reports the server ready once its runners have returned. */
  @Bean
  ApplicationRunner settling(EngineProperties properties) {
    return arguments -> Settling.await(Settling::processorTime, properties.warmUp());
  }
}

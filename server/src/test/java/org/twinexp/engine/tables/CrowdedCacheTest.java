package org.twinexp.engine.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.twinexp.backend.RealBackend;
import org.twinexp.engine.Engines;
import org.twinexp.engine.scheduling.Scheduler;
import org.twinexp.lanes.Backends;
import org.twinexp.lanes.ModelBackend;
import org.twinexp.lanes.Numbers;
import org.twinexp.lanes.Secrecy;

/** More bases keep coming than the cache has claims or memory for. No power is computed. */
class CrowdedCacheTest {
  private static final int LENGTH = 32;

  /** What a power takes without a table, at the model's prices. */
  private static final double DIRECT_SECONDS = 40e-9;

  private final Numbers numbers = new Numbers(14);
  private final BigInteger modulus = numbers.prime(31);
  private final Scheduler scheduler = new Scheduler(1);

  @AfterEach
  void stop() {
    scheduler.close();
  }

  @Test
  void twoElectionsWithMoreBasesThanClaimsStopBuilding() {
    TableCache cache = cache(64 << 20);
    List<List<TableKey>> elections = List.of(keys(3000), keys(3000));
    Runnable voters =
        () -> {
          for (int voter = 0; voter < 35; voter++) {
            elections.forEach(election -> request(cache, election, 8));
          }
        };
    voters.run();
    CacheStatistics settled = cache.statistics();
    assertThat(settled.tables()).isEqualTo(TableCache.MAX_CLAIMS);

    voters.run();

    assertThat(cache.statistics().builds()).isEqualTo(settled.builds());
  }

  @Test
  void aBusyBaseTakesTheClaimOfAnIdleOne() {
    TableCache cache = cache(64 << 20);
    List<TableKey> idle = keys(TableCache.MAX_CLAIMS);
    request(cache, idle, 1);
    request(cache, idle, 1);
    List<TableKey> busy = keys(1);

    for (int i = 0; i < 3; i++) {
      request(cache, busy, 1);
    }
    assertThat(cache.source(2).knows(busy.get(0))).isFalse();
    request(cache, busy, 2);

    assertThat(cache.source(2).knows(busy.get(0))).isTrue();
    assertThat(idle).filteredOn(cache.source(2)::knows).hasSize(TableCache.MAX_CLAIMS - 1);
  }

  @Test
  void onlyALackOfMemoryCountsAsAMiss() {
    // So many claims wait ten requests for their first tables.
    List<TableKey> keys = keys(640);
    TableCache ample = cache(64 << 20);
    TableCache small = cache(64 << 10);
    for (int i = 0; i < 20; i++) {
      request(ample, keys, 1);
      request(small, keys, 1);
    }
    assertThat(ample.statistics().hits()).isBetween(1L, 15L * keys.size());
    assertThat(ample.statistics().misses()).isZero();
    assertThat(small.statistics().misses()).isPositive();
  }

  private TableCache cache(long budget) {
    Backends backends = new Backends(new ModelBackend(1), RealBackend.gmp());
    TableDesigner designer = new TableDesigner(backends, FixedBaseChoice.AUTO);
    return new TableCache(backends, designer, new OwnTables(designer, 1), scheduler, budget);
  }

  private List<TableKey> keys(int count) {
    return Numbers.list(
        count, () -> TableKey.covering(modulus, numbers.odd(60), false, LENGTH, Secrecy.EXPONENT));
  }

  private void request(TableCache cache, List<TableKey> keys, int powers) {
    TableSource.Loan loan = cache.source(2).lend();
    keys.forEach(key -> loan.take(new Need(key, powers, LENGTH, powers * DIRECT_SECONDS, false)));
    loan.end();
    Engines.waitUntil(() -> scheduler.jobs() == 0 && scheduler.runningTasks() == 0);
  }
}

package org.twinexp.http.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.unit.DataSize;
import org.twinexp.http.admission.Client.Kind;
import org.twinexp.http.settings.Access;
import org.twinexp.http.settings.Budget;
import org.twinexp.http.settings.Limits;
import org.twinexp.http.settings.Queue;
import org.twinexp.http.wire.Refusal;
import org.twinexp.http.wire.Refusal.Reason;

/** The rules of {@link Admission} and of its parts. */
class AdmissionTest {
  private static final long MB = 1 << 20;
  private static final Client ALICE = new Client("a", Kind.ADDRESS);
  private static final Client BOB = new Client("b", Kind.ADDRESS);
  private static final Client LOCAL = new Client("l", Kind.EXEMPT);

  private final QueuedWork queue = new QueuedWork(Duration.ofSeconds(10), 2);
  private final BytesInFlight memory = new BytesInFlight(8 * MB, () -> 7);
  private final Admission admission =
      new Admission(
          new Limits(1, 1, 1, DataSize.ofBytes(MB), 10),
          new Queue(Duration.ofSeconds(5), DataSize.ofBytes(8 * MB)),
          new Budget(6, 10.0, List.of()),
          1);

  @Test
  void theQueueAdmitsUntilTheWaitIsTooLong() {
    for (int i = 0; i < 21; i++) {
      queue.add(ALICE, 1);
    }

    assertThat(refusal(() -> queue.add(ALICE, 1)).retryAfterSeconds()).isBetween(3L, 8L);
    assertThat(refusal(() -> queue.add(ALICE, 50)).reason()).isEqualTo(Reason.QUEUE);
    queue.remove(ALICE, 1);
    queue.add(ALICE, 1);
    assertThat(queue.seconds()).isEqualTo(21);
  }

  @Test
  void aLargeCrowdIsAskedBackLaterButWithinBounds() {
    QueuedWork full = new QueuedWork(Duration.ofSeconds(1000), 1);
    full.add(ALICE, 1001);

    List<Long> waits =
        Stream.generate(() -> refusal(() -> full.add(ALICE, 600)).retryAfterSeconds())
            .limit(100)
            .toList();

    assertThat(waits.get(0)).isBetween(250L, 751L);
    assertThat(waits.subList(10, 100)).allMatch(wait -> wait > 1200 && wait <= 1751);
  }

  @Test
  void bytesAreChargedAsWorkButDoNotCountAgainstTheLimitOnWork() {
    try (var ticket = admission.open(LOCAL, -1)) {
      ticket.takeBodyBytes(MB);
      ticket.endBody();
      ticket.takeBytes(4 * MB);

      assertThat(ticket.takeWork(10)).isBetween(10.04, 10.2);
      assertThat(admission.queuedSeconds()).isGreaterThan(10.04);
    }
  }

  @Test
  void aJobDoesNotWaitForMuchLargerOnes() {
    queue.add(ALICE, 60);

    assertThat(refusal(() -> queue.add(ALICE, 40)).reason()).isEqualTo(Reason.QUEUE);
    queue.add(ALICE, 2.5);
    assertThat(queue.seconds()).isEqualTo(62.5);
  }

  @Test
  void oneSubjectGetsAQuarterOfTheQueueOrElseOneJob() {
    Client voter = new Client("v", Kind.SUBJECT);
    queue.add(voter, 2);
    queue.add(voter, 3);

    assertThat(refusal(() -> queue.add(voter, 0.1)).reason()).isEqualTo(Reason.BUDGET);
    queue.remove(voter, 2);
    queue.remove(voter, 3);
    queue.add(voter, 60);
  }

  @Test
  void stoppedWorkCostsWhatItSpent() {
    Admission.Ticket ticket = admission.open(ALICE, -1);
    ticket.takeWork(10);
    ticket.stopWork(4);
    ticket.stopWork(0);

    assertThat(refusal(() -> admission.open(ALICE, -1).takeWork(9)).reason())
        .isEqualTo(Reason.BUDGET);
    admission.open(ALICE, -1).takeWork(6);
  }

  @Test
  void theLastOfTheMemoryIsForSmallRequests() {
    BytesInFlight.Lease bulk = memory.lease(LOCAL);
    bulk.take(7 * MB);
    BytesInFlight.Lease next = memory.lease(LOCAL);

    assertThat(refusal(() -> next.expect(MB / 2)).reason()).isEqualTo(Reason.MEMORY);
    next.take(20_000);
    assertThat(refusal(() -> next.take(MB / 2)).retryAfterSeconds()).isEqualTo(7);
    bulk.close();
    next.take(MB / 2);
    next.close();
    next.close();
    assertThat(memory.heldBytes()).isZero();
  }

  @Test
  void whatCanNeverFitIsOverALimit() {
    assertThat(refusal(() -> memory.lease(LOCAL).take(8 * MB)).reason()).isEqualTo(Reason.LIMIT);
  }

  @Test
  void oneAddressCannotFillTheMemoryWithManyRequests() {
    memory.lease(ALICE).take(3 * MB);

    assertThat(refusal(() -> memory.lease(ALICE).take(2 * MB)).reason()).isEqualTo(Reason.BUDGET);
    memory.lease(BOB).take(2 * MB);
  }

  @Test
  void eachAddressHasItsOwnBudget() {
    WorkBudgets budgets =
        new WorkBudgets(
            new Budget(6, 10.0, List.of()), new Limits(1, 1, 1, DataSize.ofBytes(1), 10));
    budgets.charge(ALICE, 8);

    // Six more seconds take a minute to earn.
    assertThat(refusal(() -> budgets.charge(ALICE, 8)).retryAfterSeconds()).isBetween(50L, 61L);
    budgets.charge(ALICE, 2);
    budgets.charge(BOB, 10);
    budgets.charge(LOCAL, 10);
    budgets.charge(LOCAL, 10);
  }

  @Test
  void aTicketGivesBackAllThatItHoldsOnce() {
    Admission.Ticket other = admission.open(BOB, -1);
    other.takeWork(1);
    Admission.Ticket ticket = admission.open(ALICE, MB);
    assertThat(admission.bytesInFlight()).isZero();
    ticket.takeBodyBytes(MB);
    ticket.takeBytes(500);
    ticket.endBody();
    ticket.takeWork(8);

    assertThat(admission.bytesInFlight()).isEqualTo(500);
    assertThat(admission.queuedSeconds()).isBetween(9.0, 9.1);
    ticket.close();
    ticket.endWork();
    ticket.close();
    assertThat(admission.bytesInFlight()).isZero();
    assertThat(admission.queuedSeconds()).isEqualTo(1);
  }

  @Test
  void refusedWorkTakesNeitherQueueRoomNorBudget() {
    Admission.Ticket bulk = admission.open(LOCAL, -1);
    bulk.takeWork(10);

    assertThat(refusal(() -> admission.open(ALICE, -1).takeWork(11)).reason())
        .isEqualTo(Reason.LIMIT);
    assertThat(refusal(() -> admission.open(ALICE, -1).takeWork(10)).reason())
        .isEqualTo(Reason.QUEUE);
    bulk.endWork();
    try (Admission.Ticket wholeBudget = admission.open(ALICE, -1)) {
      wholeBudget.takeWork(10);
    }
    assertThat(refusal(() -> admission.open(ALICE, -1).takeWork(10)).reason())
        .isEqualTo(Reason.BUDGET);
    assertThat(admission.queuedSeconds()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          192.0.2.1       |                                   | c0000201         | false
          192.0.2.1       | 127.0.0.1                         | c0000201         | false
          127.0.0.1       | 192.0.2.1                         | 7f000001         | true
          0:0:0:0:0:0:0:1 |                                   | 0000000000000000 | true
          fe80::1%2       |                                   | fe80000000000000 | false
          10.0.0.1        | 127.0.0.1, 192.0.2.1              | c0000201         | false
          10.0.0.1        | 198.51.100.1, 192.0.2.1, 10.0.0.2 | c0000201         | false
          10.0.0.1        | 192.0.2.1:4711                    | c0000201         | false
          10.0.0.1        | ::ffff:192.0.2.1                  | c0000201         | false
          10.0.0.1        | [2001:db8:0:1::5]:4711            | 20010db800000001 | false
          10.0.0.1        | 2001:db8:0:1:ffff::9              | 20010db800000001 | false
          10.0.0.1        | localhost                         | 0a000001         | false
          10.0.0.1        | 192.0.2.1, 999.0.0.1              | 0a000001         | false
          """)
  void forwardedAddressesCountOnlyFromATrustedProxy(
      String peer, String forwardedFor, String network, boolean exempt) {
    ClientAddresses clients =
        new ClientAddresses(
            new Access(List.of(), List.of(), List.of("10.0.0.0/8"), null),
            new Budget(1, null, List.of("127.0.0.0/8", "::1")));

    assertThat(clients.identify(peer, forwardedFor == null ? List.of() : List.of(forwardedFor)))
        .isEqualTo(new Client(network, exempt ? Kind.EXEMPT : Kind.ADDRESS));
  }

  private static Refusal refusal(ThrowingCallable action) {
    return catchThrowableOfType(Refusal.class, action);
  }
}

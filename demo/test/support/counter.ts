import { setTimeout } from 'node:timers/promises';

/** Far longer than a client takes to send what it can send without waiting for an answer. */
const QUIET_MS = 400;
/** More time while one server has had fewer requests than another, since its preflight may be slow. */
const STRAGGLER_MS = 2_000;

export type Traffic = Record<'roundTrips' | 'requests' | 'sent' | 'received', number>;

/**
 * Counts one client's traffic through some relays. They hold all answers until no further
 * request comes, and then let them go together: that is one round trip.
 */
export class Counter {
  readonly trips: Traffic[] = [];
  #open: { trip: Traffic; quiet: Promise<void> } | undefined;
  /** How many clients have yet to finish before the one that is counted. */
  #ahead: number;
  #hasSent = false;
  readonly #servers: number;

  constructor(servers: number, clientsAhead: number) {
    this.#ahead = clientsAhead;
    this.#servers = servers;
  }

  /** A client reads the descriptions first, so one that is read later belongs to the next client. */
  noteDescription(): void {
    if (this.#hasSent) this.#ahead--;
    this.#hasSent = false;
  }

  /** Gives a function that counts the answer, and waits until that may go. */
  noteRequest(bytes: number) {
    this.#hasSent = true;
    if (this.#ahead !== 0) return undefined;
    this.#open ??= this.#begin();
    const { trip, quiet } = this.#open;
    trip.requests++;
    trip.sent += bytes;
    return (answerBytes: number) => {
      trip.received += answerBytes;
      return quiet;
    };
  }

  #begin() {
    const trip = { roundTrips: 1, requests: 0, sent: 0, received: 0 };
    this.trips.push(trip);
    const untilQuiet = async () => {
      for (let before = 0; before < trip.requests; ) {
        before = trip.requests;
        await setTimeout(QUIET_MS);
        if (trip.requests % this.#servers !== 0) await setTimeout(STRAGGLER_MS);
      }
      this.#open = undefined;
    };
    return { trip, quiet: Promise.resolve().then(untilQuiet) };
  }
}

export function total(trips: Traffic[]): Traffic {
  const sum = (name: keyof Traffic) => trips.reduce((all, trip) => all + trip[name], 0);
  return {
    roundTrips: trips.length,
    requests: sum('requests'),
    sent: sum('sent'),
    received: sum('received'),
  };
}

// How long a round is likely to take: the one estimate of the link, and of the servers' speed.

import type { Endpoint } from '../../transport/endpoint.js';
import type { Load } from './load.js';

/** Until it is measured, the link is a mobile one. */
const USUAL_DELAY_MS = 50;
/** A link's rate is guessed from its delay: at 50 ms, this is 10 Mbit/s. */
const BYTES_PER_ROUND_TRIP = 62_500;
/** For TCP and TLS, a description and a preflight. */
const OPENING_ROUND_TRIPS = 4;
/** How far real rounds may correct the guess, as a factor. */
const CORRECTION = { least: 1 / 4, most: 8 };
/** A server's milliseconds for a 3072-bit power: if it has not said, and the bounds on what it says. */
const POWER_MS = { usual: 3, least: 0.2, most: 100 };
/** How long a measurement is believed. A device changes networks, and a page may have been held up. */
const LIFE_MS = 300_000;

interface Measurement {
  readonly value: number;
  readonly time: number;
}

export class LinkEstimate {
  private delay: Measurement | undefined;
  private correction: Measurement | undefined;

  roundMs(load: Load, endpoints: readonly Endpoint[]): number {
    return this.guessMs(load, endpoints) * (unlessExpired(this.correction) ?? 1);
  }

  /** What comes before the first round with servers that the client has not met. */
  openingMs(endpoints: readonly Endpoint[]): number {
    const hasMet = endpoints.every(({ description }) => description.peek());
    return hasMet ? 0 : OPENING_ROUND_TRIPS * this.delayMs;
  }

  noteDelay(ms: number): void {
    this.delay = { value: Math.max(ms, 1), time: performance.now() };
    this.correction = undefined;
  }

  /** One round is a noisy measurement, so it moves the estimate only half way. */
  noteRound(load: Load, endpoints: readonly Endpoint[], ms: number): void {
    const halfWay = Math.sqrt(Math.max(ms, 0) * this.roundMs(load, endpoints));
    const value = within(CORRECTION, halfWay / this.guessMs(load, endpoints));
    this.correction = { value, time: performance.now() };
  }

  private get delayMs(): number {
    return unlessExpired(this.delay) ?? USUAL_DELAY_MS;
  }

  private guessMs({ bytes, powers }: Load, endpoints: readonly Endpoint[]): number {
    const powerMs = Math.max(...endpoints.map(powerMsOf));
    return this.delayMs * (1 + bytes / BYTES_PER_ROUND_TRIP) + powers * powerMs;
  }
}

function unlessExpired(measurement: Measurement | undefined): number | undefined {
  return measurement && performance.now() - measurement.time < LIFE_MS
    ? measurement.value
    : undefined;
}

function powerMsOf({ description }: Endpoint): number {
  const seconds = description.peek()?.limits.secondsPerPower;
  return seconds === undefined ? POWER_MS.usual : within(POWER_MS, 1000 * seconds);
}

function within({ least, most }: { least: number; most: number }, value: number): number {
  return Math.min(Math.max(value, least), most);
}

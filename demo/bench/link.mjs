// A slow link between a browser and its servers: TCP proxies on loopback that share one rate in
// each direction. Unlike the browser's own throttling, it also delays preflights and new connections.
// It charges a new connection the round trips and bytes of TCP and TLS 1.3. It has no loss and no
// slow start.

import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { loopback } from '../../.scripts/system.mjs';

/** @typedef {import('node:net').Socket} Socket */
/** @typedef {{ bytesPerSecond: number, latencyMs: number }} Quality */

/** Connections take turns on the link, with so many bytes each. */
const PACKET_BYTES = 4 * 1460;

/** A server's hello, with its certificates. */
const HANDSHAKE_BYTES = 5000;

/** @param {number} time */
const until = (time) => time > performance.now() && sleep(time - performance.now());

class Direction {
  /** When the link will have sent all that it was given. */
  #freeAt = 0;
  #quality;

  /** @param {Quality} quality */
  constructor(quality) {
    this.#quality = quality;
  }

  /**
   * Carries one connection's bytes. Times are reckoned from each other and not from the clock, so
   * that a late timer wastes none of the rate.
   * @param {Socket} from
   * @param {Socket} to
   * @param {{ opensAt: number, onSent(bytes: number): void, onDelivered(): void }} flow
   */
  carry(from, to, { opensAt, onSent, onDelivered }) {
    const { bytesPerSecond, latencyMs } = this.#quality;
    let readyAt = opensAt;
    let sent = Promise.resolve();
    let delivered = Promise.resolve();
    /** @type {(packet: Buffer, givenAt: number) => Promise<void>} */
    const send = async (packet, givenAt) => {
      await until(readyAt);
      readyAt = Math.max(readyAt, givenAt, this.#freeAt) + (1000 * packet.length) / bytesPerSecond;
      this.#freeAt = readyAt;
      const arrivesAt = readyAt + latencyMs / 2;
      delivered = delivered.then(async () => {
        await until(arrivesAt);
        to.write(packet);
        onDelivered();
      });
    };
    from.on('data', (chunk) => {
      const givenAt = performance.now();
      onSent(chunk.length);
      for (let start = 0; start < chunk.length; start += PACKET_BYTES) {
        sent = sent.then(() => send(chunk.subarray(start, start + PACKET_BYTES), givenAt));
      }
    });
    from.on('close', () => sent.then(() => delivered).then(() => to.end()));
    from.on('error', () => to.destroy());
  }
}

/**
 * @param {string[]} servers their URLs, on loopback
 * @param {Quality} quality
 */
export async function startLink(servers, quality) {
  const [up, down] = [new Direction(quality), new Direction(quality)];
  const zero = { bytes: 0, roundTrips: 0, serverMs: 0, connections: 0 };
  const proxies = servers.map((url) => {
    const count = { ...zero };
    const listener = createServer({ noDelay: true }, (browser) => {
      const server = connect({ host: loopback, port: Number(new URL(url).port), noDelay: true });
      const handshakeMs = 2 * quality.latencyMs + (1000 * HANDSHAKE_BYTES) / quality.bytesPerSecond;
      count.connections++;
      // A request belongs to the round after that of the last answer which the browser has seen.
      let [round, isAsking, askedAt] = [0, false, 0];
      up.carry(browser, server, {
        opensAt: performance.now() + handshakeMs,
        onSent(bytes) {
          if (!isAsking) [round, isAsking] = [count.roundTrips + 1, true];
          count.bytes += bytes;
        },
        onDelivered() {
          askedAt = performance.now();
        },
      });
      down.carry(server, browser, {
        opensAt: 0,
        onSent(bytes) {
          if (isAsking) count.serverMs += performance.now() - askedAt;
          isAsking = false;
          count.bytes += bytes;
        },
        onDelivered() {
          count.roundTrips = Math.max(count.roundTrips, round);
        },
      });
    });
    return { count, listener: listener.listen(0, loopback).unref() };
  });
  await Promise.all(proxies.map(({ listener }) => once(listener, 'listening')));

  return {
    urls: proxies.map(({ listener }) => {
      const { port } = /** @type {import('node:net').AddressInfo} */ (listener.address());
      return `http://${loopback}:${port}`;
    }),

    /** Since the last reading: all bytes and new connections, and the slower server's round trips and time to answer. */
    read() {
      const total = { ...zero };
      for (const { count } of proxies) {
        total.bytes += count.bytes;
        total.connections += count.connections;
        total.roundTrips = Math.max(total.roundTrips, count.roundTrips);
        total.serverMs = Math.max(total.serverMs, count.serverMs);
        Object.assign(count, zero);
      }
      return total;
    },
  };
}

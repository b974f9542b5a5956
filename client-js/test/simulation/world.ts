// All that surrounds the page: the clock, the network and the servers. It records what happens.

import { Dice } from '../support/dice.js';
import type { FetchOptions, FetchResponse, Surroundings } from '../support/sandbox.js';
import { VirtualClock } from '../support/virtual-clock.js';
import { readJob, type WireTerm } from '../support/wire-format.js';
import type { History, Period } from './history.js';
import { type MisbehaviourName, misbehaviours, type Reply } from './misbehaviours.js';
import type {
  Call,
  Exchange,
  HookException,
  Moment,
  Recording,
  Report,
  Trouble,
} from './recording.js';
import { SimulatedServer } from './servers.js';

export class World implements Surroundings, Recording {
  readonly history: History;
  readonly clock: VirtualClock;
  readonly powerMs: number;
  /** For the choices of the servers and the page. The client has a stream of its own. */
  readonly dice: Dice;
  readonly fillRandom: Surroundings['fillRandom'];
  readonly servers: readonly SimulatedServer[];
  readonly calls: Call[] = [];
  readonly exchanges: Exchange[] = [];
  readonly troubles: Trouble[] = [];
  readonly reports: Report[] = [];
  readonly exceptions: HookException[] = [];
  readonly unhandledRejections: unknown[] = [];
  /** Absent unless somebody reads it, so that no line is put together in vain. */
  readonly log: ((event: string) => void) | undefined;
  onClientDraw = () => {};
  private moments = 0;

  constructor(history: History, lines?: string[]) {
    const clientDice = new Dice(history.seed, 1);
    this.history = history;
    this.clock = new VirtualClock(history.device.clockReadMs);
    this.powerMs = history.device.powerMs;
    this.dice = new Dice(history.seed, 2);
    this.fillRandom = (bytes) => {
      clientDice.fill(bytes);
      this.onClientDraw();
    };
    this.servers = history.servers.map((plan) => new SimulatedServer(plan, this));
    this.log =
      lines && ((event) => lines.push(`${this.clock.nowMs.toFixed(1).padStart(10)}  ${event}`));
    for (const { fromMs, forMs } of history.sleeps) {
      this.clock.after(fromMs, () => {
        this.log?.(`the page sleeps for ${forMs} ms`);
        this.clock.suspend(forMs);
      });
    }
  }

  now(): Moment {
    const { nowMs, awakeMs, busyMs } = this.clock;
    return { order: this.moments++, nowMs, awakeMs, idleMs: awakeMs - busyMs };
  }

  isWithin({ fromMs, forMs }: Period): boolean {
    return this.clock.awakeMs >= fromMs && this.clock.awakeMs < fromMs + forMs;
  }

  noteTrouble(server: SimulatedServer, name: MisbehaviourName, exchange?: Exchange): void {
    this.log?.(`    ${server.name} ${name}`);
    this.troubles.push({ ...misbehaviours[name], name, server, exchange, at: this.now() });
  }

  fetch(url: string, { headers, body, signal }: FetchOptions): Promise<FetchResponse> {
    if (signal.aborted) return Promise.reject(signal.reason);
    const exchange = this.noteRequest(url, body);
    if (!this.history.offline.some((period) => this.isWithin(period))) {
      return this.deliver(exchange, exchange.server.replyTo(exchange, headers), signal);
    }
    this.log?.('    the device is offline');
    const at = this.now();
    this.troubles.push({ kind: 'outage', name: 'is offline', server: undefined, exchange, at });
    return this.deliver(exchange, {}, signal);
  }

  private noteRequest(url: string, body: Uint8Array | undefined): Exchange {
    const server = this.servers.find((each) => url.startsWith(`${each.url}/`))!;
    const job = body && readJob(url, body);
    const terms = job?.outputs.flat() ?? [];
    const bytes = url + (body ? Buffer.from(body).toString('latin1') : '');
    const call = this.calls.findLast((each) => terms.some((term) => isTermOf(each, term)));
    const exchange = { server, sent: this.now(), job, terms, bytes, call, isOpen: true };
    this.exchanges.push(exchange);
    call?.exchanges.push(exchange);
    this.log?.(
      `  ${this.nameOf(exchange)} gets ${job ? `${job.route}, ${terms.length} terms` : 'info'}` +
        (call ? `, of ${call.name}` : ''),
    );
    return exchange;
  }

  /** The status comes first and the body a moment later. An abort ends either wait. */
  private deliver(exchange: Exchange, reply: Reply, signal: AbortSignal): Promise<FetchResponse> {
    const { status, headers = {}, body, delayMs = 0 } = reply;
    const close = (how: string) => {
      if (exchange.isOpen) this.log?.(`  ${this.nameOf(exchange)} ${how}`);
      exchange.isOpen = false;
    };
    let reject: (error: unknown) => void;
    const fail = (how: string, error: unknown) => {
      close(how);
      reject(error);
    };
    const breakOff = () => fail('fails', new TypeError('fetch failed'));
    signal.addEventListener('abort', () => fail('is cancelled', signal.reason));

    const arrayBuffer = () =>
      new Promise<ArrayBuffer>((resolve, rejectBody) => {
        reject = rejectBody;
        if (signal.aborted) reject(signal.reason);
        if (body === 'stalls') return;
        this.clock.after(1, () => {
          if (!(body instanceof ArrayBuffer)) return breakOff();
          if (exchange.isOpen) exchange.answered = this.now();
          close(`answers ${status}`);
          resolve(body);
        });
      });
    return new Promise((resolve, rejectStatus) => {
      reject = rejectStatus;
      if (delayMs === Infinity) return;
      const latencyMs = exchange.server.plan.latencyMs + this.dice.between(0, 5);
      this.clock.after(latencyMs + delayMs, () =>
        status === undefined ? breakOff() : resolve({ status, headers, arrayBuffer }),
      );
    });
  }

  private nameOf(exchange: Exchange): string {
    return `${exchange.server.name} (request ${this.exchanges.indexOf(exchange) + 1})`;
  }
}

function isTermOf({ operands }: Call, { base, exponent }: WireTerm): boolean {
  return (
    operands.visibleBases.includes(base) ||
    operands.visibleExponents.some((visible) => isSentFor(visible, exponent))
  );
}

/** Verification halves a visible exponent, and the split of a base negates it. */
export function isSentFor(visible: bigint, sent: bigint): boolean {
  const magnitude = sent < 0n ? -sent : sent;
  return magnitude === visible || magnitude === visible >> 1n;
}

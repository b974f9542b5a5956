import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { decode, encode } from 'cborg';
import { fromBytes } from 'twinexp';
import type { Counter } from './counter';

/** What the relay does with requests for powers. Only `broken` and `dead` touch the others too. */
export type Conduct =
  'honest' | 'slow' | 'lies' | 'hangs' | 'dies' | 'refuses' | 'busy' | 'stalls' | 'broken' | 'dead';

/** Stands in front of a real server, on an origin of its own, and misbehaves when told to. */
export class Relay {
  url = '';
  conduct: Conduct = 'honest';
  /** A request with fewer exponents is served honestly, as the empty ones of `prepare` are. */
  leastExponents = 1;
  /** Put in place of the server's own in its description. */
  info: Record<string, unknown> = {};
  /** As "POST /api/v1/batch", with the bytes of the body. Preflights are left out. */
  readonly seen: [line: string, bytes: number][] = [];
  /** The magnitude of each exponent that it was sent. */
  readonly exponents: bigint[] = [];
  counter: Counter | undefined;
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch(() => response.destroy());
  });
  readonly #target: string;

  constructor(target: string) {
    this.#target = target;
  }

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #serve(request: IncomingMessage, response: ServerResponse) {
    const { method, url } = request;
    const body = method === 'POST' ? new Uint8Array(await buffer(request)) : undefined;
    if (method !== 'OPTIONS') this.seen.push([`${method} ${url}`, body?.length ?? 0]);
    if (method === 'GET') this.counter?.noteDescription();
    const exponents: Uint8Array[] = body ? decode(body).exponents : [];
    this.exponents.push(...exponents.map((bytes) => fromBytes(bytes.slice(1))));
    const release =
      body && exponents.length > 0 ? this.counter?.noteRequest(body.length) : undefined;
    const applies = body
      ? exponents.length >= this.leastExponents
      : ['broken', 'dead'].includes(this.conduct);
    const conduct = applies ? this.conduct : 'honest';
    if (conduct === 'hangs') return;
    if (conduct === 'dies') this.conduct = 'dead';
    if (conduct === 'dies' || conduct === 'dead') return void response.destroy();
    if (conduct === 'slow') await setTimeout(300);

    const headers = Object.entries(request.headers as Record<string, string>).filter(([name]) =>
      /^(origin|accept|content-type|access-control-.*)$/.test(name),
    );
    const real = await fetch(this.#target + url, { method, headers, body });
    for (const [name, value] of real.headers) {
      if (/^(content-type|access-control-.*)$/.test(name)) response.setHeader(name, value);
    }
    if (conduct === 'refuses') return void response.writeHead(403).end();
    if (conduct === 'broken' && method !== 'OPTIONS') return void response.writeHead(503).end();
    if (conduct === 'busy') return void response.writeHead(503, { 'retry-after': '1' }).end();
    response.statusCode = real.status;
    if (method === 'GET')
      return void response.end(JSON.stringify({ ...(await real.json()), ...this.info }));
    const answer = new Uint8Array(await real.arrayBuffer());
    if (conduct === 'stalls') return void response.write(answer.slice(0, answer.length / 2));
    await release?.(answer.length);
    response.end(conduct === 'lies' ? falsify(answer) : answer);
  }
}

/** Flips a bit in every result. */
function falsify(answer: Uint8Array): Uint8Array {
  const decoded = decode(answer);
  for (const bytes of decoded.results ?? [decoded.result]) bytes[bytes.length - 1] ^= 2;
  return encode(decoded);
}

// A server on loopback that speaks the wire format, records what it gets, and can misbehave.

import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { decode, encode } from 'cborg';
import { onTestFinished } from 'vitest';
import {
  type ClientOptions,
  createClient,
  type Limits,
  type ServerRequest,
} from '../../src/index.js';
import { safeGroup } from './groups.js';
import { hex, oracle } from './oracle.js';

type Route = ServerRequest['route'];

export interface Received {
  route: Route;
  modulus: bigint;
  bases: bigint[];
  exponents: bigint[];
  outputs?: [number, number][][];
  body: Buffer;
  headers: IncomingHttpHeaders;
}

export class Mock {
  url = '';
  /** Undefined makes it famodulus's own server, which has no description. */
  info: { operator?: string; limits?: Partial<Limits>; routes?: unknown } | undefined;
  infoRequests = 0;
  received: Received[] = [];
  /** Computes the results. */
  compute: (request: Received) => bigint[] = oracle;
  /** Changes them. */
  alter = (results: bigint[], _request: Received) => results;
  /** Takes over a response. Calling `answer` gives the usual one after all. */
  respond = (_response: ServerResponse, answer: () => void, _request: Received): unknown =>
    answer();

  /** Takes over the response with its description. */
  describe = (_response: ServerResponse, answer: () => void): unknown => answer();

  private server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    if (request.method === 'GET') {
      this.infoRequests++;
      this.describe(response, () =>
        response.writeHead(this.info ? 200 : 404).end(JSON.stringify(this.info)),
      );
      return;
    }
    const route = request.url!.split('/').findLast(Boolean) as Route | 'modexp';
    const job = route === 'modexp' ? readModexps(body) : readCbor(route, body);
    const received = { ...job, body, headers: request.headers };
    this.received.push(received);
    const answer = () => {
      const results =
        received.exponents.length > 0
          ? this.alter(this.compute(received), received)
          : oracle(received);
      response.end(route === 'modexp' ? writeModexps(results) : writeCbor(route, results));
    };
    this.respond(response, answer, received);
  });

  /** It stops when the test ends. */
  static async start() {
    const mock = new Mock();
    await new Promise<void>((resolve) => mock.server.listen(0, '127.0.0.1', resolve));
    mock.url = `http://127.0.0.1:${(mock.server.address() as AddressInfo).port}`;
    const routes = ['batch', 'product', 'fixed-base', 'evaluate'];
    mock.info = { operator: mock.url, limits: { secondsPerPower: 1e-6 }, routes };
    onTestFinished(() => {
      mock.server.close().closeAllConnections();
    });
    return mock;
  }

  /** Drops every connection, but keeps the port, so that no other program can take it. */
  goDown() {
    this.server.closeAllConnections();
    this.server.on('connection', (socket) => setTimeout(() => socket.destroy()));
    this.server.removeAllListeners('request');
  }

  limit(limits: Partial<Limits>) {
    Object.assign(this.info!.limits!, limits);
  }

  /** Answers 1 to everything, for tests that look only at the requests. */
  skipWork() {
    this.compute = ({ route, exponents, outputs }) =>
      route === 'product' ? [1n] : (outputs ?? exponents).map(() => 1n);
  }

  /** Doubles the first result of every answer. */
  lie() {
    this.alter = (results, { modulus }) => results.with(0, (results[0] * 2n) % modulus);
  }

  /** Answers so that a client gives up at once. */
  beBusy() {
    this.respond = (response) => problem(response, 503, '', { 'retry-after': 3600 });
  }

  on(route: Route) {
    return this.received.filter((request) => request.route === route);
  }
}

export async function withMocks(options: Partial<ClientOptions> = {}, count = 2) {
  const mocks = await Promise.all(Array.from({ length: count }, Mock.start));
  const servers = mocks.map((mock) => mock.url);
  const newClient = () => createClient({ servers, group: safeGroup, ...options });
  return { client: newClient(), newClient, mocks, first: mocks[0], second: mocks[1], servers };
}

export function problem(response: ServerResponse, status: number, detail = '', headers = {}) {
  response
    .writeHead(status, { 'content-type': 'application/problem+json', ...headers })
    .end(JSON.stringify({ status, detail }));
}

export function writeCbor(route: Route, results: bigint[]) {
  const numbers = results.map((value) => {
    const digits = (value < 0n ? -value : value).toString(16);
    const sign = value < 0n ? '01' : '00';
    return Buffer.from(sign + (digits.length % 2 ? '0' : '') + digits, 'hex');
  });
  return encode(route === 'product' ? { result: numbers[0] } : { results: numbers });
}

function readCbor(route: Route, body: Buffer) {
  const number = (bytes: Uint8Array) =>
    (bytes[0] ? -1n : 1n) * hex(`0${Buffer.from(bytes.subarray(1)).toString('hex')}`);
  const { modulus, base, bases = [base], exponents, outputs } = decode(body);
  return {
    route,
    modulus: number(modulus),
    bases: bases.map(number) as bigint[],
    exponents: exponents.map(number) as bigint[],
    ...(outputs && { outputs }),
  };
}

function readModexps(body: Buffer) {
  const { m, modexps }: { m: string; modexps: { b: string; e: string }[] } = JSON.parse(`${body}`);
  return {
    route: 'batch' as Route,
    modulus: hex(m),
    bases: modexps.map(({ b }) => hex(b)),
    exponents: modexps.map(({ e }) => hex(e)),
  };
}

function writeModexps(results: bigint[]) {
  return JSON.stringify({ modexps: results.map((r) => ({ r: r.toString(16) })) });
}

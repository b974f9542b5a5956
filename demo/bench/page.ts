// The browser benchmark's half in the browser.

import {
  type CallOptions,
  type Client,
  type ClientOptions,
  createClient,
  createLocal,
  groups,
  randomBelow,
  type Statistics,
  visible,
} from 'twinexp';
import { listOf } from '../src/ballots/election';
import { timed } from '../src/timing';
import { longestStall } from './stalls';

export interface Case extends Pick<CallOptions, 'secret' | 'check' | 'exponentBits'> {
  group: keyof typeof groups;
  shape: keyof typeof SHAPES;
  n: number;
}

/** With no servers, the page computes alone. */
export type Way = Omit<ClientOptions, 'group'>;

interface Numbers {
  g: bigint;
  bases: bigint[];
  exponents: bigint[];
}

type Shape = (client: Client, numbers: Numbers, options: CallOptions) => Promise<unknown>;

const SHAPES = {
  batch: (client, { bases, exponents }, options) => client.batchExp(bases, exponents, options),
  product: (client, { bases, exponents }, options) => client.productExp(bases, exponents, options),
  'fixed base': (client, { g, exponents }, options) => client.fixedBaseExp(g, exponents, options),
  'one exponent': (client, { bases, exponents: [y = 0n] }, options) =>
    client.batchExp(
      bases,
      bases.map(() => y),
      options,
    ),
  /** A verifier's commitments x^z / y^e, each over bases of its own, with a 256-bit challenge e. */
  pairs(client, { bases, exponents }, { secret: _, ...options }) {
    const pairOf = (x: bigint, z = 0n) =>
      visible(x)
        .pow(visible(z))
        .over(visible(x + 1n).pow(visible(BigInt.asUintN(256, z))));
    return client.evaluate(
      bases.map((x, index) => pairOf(x, exponents[index])),
      options,
    );
  },
} satisfies Record<string, Shape>;

/**
 * One call in each way, on the same numbers and after `prepare`. Throws unless all agree. The caller
 * varies which comes `first`, since the servers stay busy for a moment after their turn.
 */
async function race({ group: name, shape, n, ...options }: Case, ways: Way[], first: number) {
  const group = groups[name];
  const bound = options.exponentBits ? 1n << BigInt(options.exponentBits) : group.q;
  const numbers = {
    g: group.g,
    bases: listOf(n, () => 1n + randomBelow(group.p - 2n)),
    exponents: listOf(n, () => randomBelow(bound)),
  };
  const results = new Set<string>();
  const runs = [];
  for (const turn of ways.keys()) {
    const index = (first + turn) % ways.length;
    const way = ways[index] as Way;
    const client: Client =
      way.servers.length > 0
        ? createClient({ ...way, group })
        : createLocal({ group, arithmetic: way.arithmetic });
    const usesMasks =
      options.secret === 'both' || (options.secret === 'base' && way.servers.length === 1);
    await client.prepare({ masks: usesMasks ? n : 0 });
    let statistics!: Statistics;
    const onStatistics = (given: Statistics) => {
      statistics = given;
    };
    const { value: run, stallMs } = await longestStall(() =>
      timed<unknown>(() => SHAPES[shape](client, numbers, { ...options, onStatistics })),
    );
    results.add(String(run.value));
    const { blindingMs, checkingMs, requests, bytesSent, bytesReceived } = statistics;
    runs[index] = {
      ms: run.ms,
      stallMs,
      requests,
      clientMs: blindingMs + checkingMs,
      bytes: bytesSent + bytesReceived,
    };
  }
  if (results.size > 1) throw new Error('The results differ.');
  return runs;
}

declare global {
  interface Window {
    race: typeof race;
  }
}
window.race = race;

// Runs a whole client through all of its randomness, against servers that live in this thread.

import { expect, vi } from 'vitest';
import * as randomness from '../../src/core/random.js';
import {
  type Client,
  type ClientOptions,
  createClient,
  type ServerRequest,
} from '../../src/index.js';
import { oracle } from './oracle.js';
import { distance, Odometer } from './randomness.js';

export interface World extends Omit<ClientOptions, 'servers'> {
  count: number;
  /** Whether the first server fails, with a malformed answer, once its round has been sent. */
  losesFirst?: boolean;
}

/** For each coalition of servers, the exact distribution of all that it is sent. */
export async function viewsOf(
  { count, losesFirst, ...options }: World,
  coalitions: number[][],
  use: (client: Client) => Promise<unknown>,
) {
  vi.stubGlobal('fetch', async ({ url }: Request) => Response.json({ operator: url }));
  const servers = Array.from({ length: count }, (_, index) => `http://127.0.0.1:${index + 1}`);
  const views = coalitions.map(() => new Map<string, number>());
  const odometer = new Odometer();
  vi.spyOn(randomness, 'secureRandom').mockReturnValue(odometer);
  do {
    const seen = servers.map((): string[] => []);
    async function intercept(request: ServerRequest) {
      const { server, route, bases, exponents, outputs } = request;
      seen[server].push([route, bases, exponents, outputs].join(' '));
      if (losesFirst && server === 0) {
        while (seen.flat().length < options.shares!) await new Promise(setImmediate);
        return [];
      }
      return oracle(request);
    }
    await use(createClient({ ...options, servers, intercept, arithmetic: 'bigint' }));
    for (const [index, coalition] of coalitions.entries()) {
      const view = coalition.map((server) => seen[server]).join('|');
      views[index].set(view, (views[index].get(view) ?? 0) + odometer.probability);
    }
  } while (odometer.advance());
  return views;
}

/** Takes the views for each of several secrets. */
export function expectAlike([first, ...others]: Map<string, number>[][]) {
  for (const [coalition, view] of first.entries()) {
    expect(view.size).toBeGreaterThan(1);
    for (const other of others) expect(distance(view, other[coalition])).toBeLessThan(1e-9);
  }
}

// A server that lies or is switched off, simulated in the page. Real lies must not pass for these,
// so every answer is computed again here.

import { createLocal, type Group, type Local, randomBelow, type ServerRequest } from 'twinexp';
import type { NamedServer, Servers } from '../servers/servers';

export interface Simulation {
  server: NamedServer;
  fault: 'lie' | 'outage';
}

/** One request, and what became of it. */
export interface Exchange {
  request: ServerRequest;
  /** As the client gets them. There are none while the server has not answered. */
  answers: readonly bigint[];
  /** The indexes of the answers that the server really got wrong. */
  wrong: number[];
  /** The index of the answer that the simulated lie altered. */
  altered?: number;
  isSwitchedOff?: boolean;
}

/** Sends an exchange's request, and fills in the rest. It is the body of the client's `intercept`. */
export type Simulate = (exchange: Exchange, send: () => Promise<bigint[]>) => Promise<void>;

export function exchangeOf(request: ServerRequest): Exchange {
  return { request, answers: [], wrong: [] };
}

export function simulator(
  simulation: Simulation | undefined,
  { list }: Servers,
  group: Group,
): Simulate {
  const auditor = createLocal({ group });
  return async (exchange, send) => {
    const { request } = exchange;
    const isAtFault = list[request.server]?.field === simulation?.server.field;
    const fault = isAtFault ? simulation?.fault : undefined;
    const results = await send();
    // The client takes an answer with no results for an outage.
    exchange.isSwitchedOff = fault === 'outage';
    if (exchange.isSwitchedOff) return;

    const expected = await recompute(request, auditor);
    exchange.wrong = [...results.keys()].filter((index) => results[index] !== expected[index]);
    exchange.answers = results;
    // Among several servers the lie is about the power itself, and not about its mask or its check.
    if (fault !== 'lie' || (list.length > 1 && request.route !== 'batch')) return;
    // It multiplies one result by 4. It cannot tell which is real, so it guesses.
    const guess = Number(randomBelow(BigInt(results.length)));
    exchange.altered = guess;
    exchange.answers = results.with(guess, (4n * (results[guess] as bigint)) % group.p);
  };
}

async function recompute(request: ServerRequest, auditor: Local): Promise<bigint[]> {
  const { route, bases, exponents, outputs = [] } = request;
  if (route === 'batch') return auditor.batchExp(bases, exponents);
  if (route === 'fixed-base') return auditor.fixedBaseExp(bases[0] as bigint, exponents);
  if (route === 'product') return [await auditor.productExp(bases, exponents)];
  const products = outputs.map((terms) =>
    auditor.productExp(
      terms.map(([base]) => bases[base] as bigint),
      terms.map(([, exponent]) => exponents[exponent] as bigint),
    ),
  );
  return Promise.all(products);
}

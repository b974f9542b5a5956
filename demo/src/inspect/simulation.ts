// A server that lies or is switched off, simulated in the page. Real lies must not pass for these.

import {
  createLocal,
  type Group,
  type Intercept,
  type Local,
  randomBelow,
  type ServerRequest,
} from 'twinexp';
import { blamed } from '../servers/explain';
import type { NamedServer, Servers } from '../servers/servers';

export interface Simulation {
  server: NamedServer;
  fault: 'lie' | 'outage';
}

/** The routes that carry the power itself, as opposed to its mask or its check. */
const LIED_ABOUT = ['batch', 'evaluate'];

/** Throws a `Failure` at any answer that is really wrong. `onLie` gets the place of an altered one. */
export function simulate(
  simulation: Simulation | undefined,
  { list }: Servers,
  group: Group,
  onLie?: (request: ServerRequest, index: number) => void,
): Intercept {
  const auditor = createLocal({ group });
  return async (request, send) => {
    const server = list[request.server] as NamedServer;
    const fault = server.field === simulation?.server.field ? simulation.fault : undefined;
    const results = await send();
    // To the client, an answer with no results in it is an outage like any other.
    if (fault === 'outage') return [];
    if (`${results}` !== `${await recompute(request, auditor)}`) {
      const how = 'That lie was not simulated: this screen redoes every request, and found it.';
      throw blamed([server], 'wrong', `gave a wrong answer. ${how}`);
    }
    if (fault !== 'lie' || !LIED_ABOUT.includes(request.route)) return results;
    // It multiplies one result by 4. It cannot tell which is real, so it guesses.
    const guess = Number(randomBelow(BigInt(results.length)));
    onLie?.(request, guess);
    return results.with(guess, (4n * (results[guess] as bigint)) % group.p);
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

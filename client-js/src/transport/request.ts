// One request that carries powers, and the test that its answer is well-formed.

import { throwIfAborted } from '../core/abort.js';
import { bitLength } from '../core/integers.js';
import type { ServerRequest } from '../core/types.js';
import { badResponse, type Endpoint } from './endpoint.js';
import type { Round } from './round.js';
import type { Request } from './wire/wire.js';

/** A shorter operand is public, or belongs to a toy group. */
const LEAST_SHARE_BITS = 128;

/** Gives one result in 1..p-1 for each output. Any other answer stops the round. */
export async function requestResults(
  round: Round,
  endpoint: Endpoint,
  request: Request,
  body: Uint8Array,
  allowZero: boolean,
): Promise<bigint[]> {
  throwIfAborted(round.signal);
  endpoint.shortestShareBits = Math.min(endpoint.shortestShareBits, ...shareBitsOf(request));

  // An error of `intercept` itself is no server's fault, unless it passes on what `send` threw.
  let sendError: unknown;
  const send = () =>
    fetchResults(round, endpoint, request, body).catch((error) => {
      sendError = error;
      throw error;
    });
  const { intercept } = endpoint;
  const ask = async () => (intercept ? intercept(viewOf(request), send) : send());
  const given = await round.expect(endpoint, ask(), (error) => error === sendError);

  function refuse(fault: string): never {
    const error = badResponse(endpoint, fault);
    round.stop(error);
    throw error;
  }
  const { length } = request.outputs;
  if (given?.length !== length) refuse('sent the wrong number of results');
  // A copy has no holes for `every` to skip, and cannot change once it is checked.
  const results = Array.from({ length }, (_, index) => given[index]);
  const least = allowZero ? 0n : 1n;
  if (!results.every((z) => typeof z === 'bigint' && z >= least && z < request.modulus)) {
    refuse('sent a result that is out of range');
  }
  return results;
}

async function fetchResults(
  round: Round,
  endpoint: Endpoint,
  { route, modulus, outputs }: Request,
  body: Uint8Array,
): Promise<bigint[]> {
  const { call, signal } = round;
  const { wire } = endpoint;
  const answer = await round.post(endpoint, {
    url: wire.urlOf(endpoint.url, route),
    mediaType: wire.mediaType,
    body,
    answerBytes: outputs.length * wire.numberBytes(bitLength(modulus)),
    statistics: call.statistics,
  });
  return call.run('checkingMs', wire.decode(route, answer), signal).catch(() => {
    throwIfAborted(signal);
    throw badResponse(endpoint, 'sent a malformed answer');
  });
}

function shareBitsOf({ modulus, exponents }: Request): number[] {
  const lengths = [bitLength(modulus), ...exponents.map(({ bits }) => bits)];
  return lengths.filter((bits) => bits >= LEAST_SHARE_BITS);
}

/** What `intercept` is shown. */
function viewOf({ route, modulus, outputs, ...request }: Request): Omit<ServerRequest, 'server'> {
  const [bases, exponents] = [request.bases, request.exponents].map((all) =>
    all.map(({ value }) => value),
  );
  const terms = route === 'evaluate' && { outputs: outputs.map((own) => [...own]) };
  return { route, modulus, bases, exponents, ...terms };
}

// What a server says about itself. All of it is hostile input. It decides how a job is cut into
// requests, but never what is hidden or checked, or how long a call may take.

import { TwinexpError } from '../core/errors.js';
import type { Limits, ServerInfo } from '../core/types.js';
import { badResponse, type Endpoint } from './endpoint.js';
import type { HttpRequest } from './http/attempt.js';
import { isUnavailable, NO_RESEND, send, type Urgency } from './http/send.js';
import { ROUTES } from './routes.js';

/** Assumed where a server does not say, or says something absurd. */
const DEFAULT_LIMITS: Limits = {
  modulusBits: 16_384,
  operandBits: 32_768,
  items: 100_000,
  bodyBytes: 32 << 20,
  workSeconds: 60,
  secondsPerPower: 0.01,
};
const MAX_NAME_LENGTH = 256;

/** What a round needs to know of a server. famodulus's own has no name. */
export interface Description {
  readonly limits: Limits;
  readonly operator?: string;
}

export function infoRequest({ wire, url: server }: Endpoint): HttpRequest | undefined {
  const url = wire.infoUrlOf(server);
  return url === undefined ? undefined : { url, mediaType: 'application/json' };
}

export async function readInfo(
  endpoint: Endpoint,
  signal: AbortSignal | undefined,
  urgency: Urgency,
): Promise<ServerInfo> {
  const request = infoRequest(endpoint);
  const info = request && parseInfo(await send(endpoint, request, signal, urgency));
  if (!info) throw badResponse(endpoint, 'does not describe itself as a twinexp server');
  return info;
}

/** The server's description, read once for all calls until it is forgotten. */
export async function descriptionOf(
  endpoint: Endpoint,
  signal: AbortSignal,
  urgency: Urgency,
): Promise<Description> {
  const { description, wire } = endpoint;
  const info = await (wire.infoIsOptional
    ? description.get((own) => readInfoIfAny(endpoint, own), signal).catch(() => undefined)
    : description.get((own) => readInfo(endpoint, own, urgency), signal));
  return info ?? { limits: DEFAULT_LIMITS };
}

/** Asks once. It throws if the server is away, so that this is not remembered as "has none". */
async function readInfoIfAny(endpoint: Endpoint, signal: AbortSignal) {
  const request = infoRequest(endpoint);
  try {
    return request && parseInfo(await send(endpoint, request, signal, NO_RESEND));
  } catch (error) {
    if (!(error instanceof TwinexpError) || isUnavailable(error)) throw error;
    return undefined;
  }
}

function parseInfo(body: Uint8Array): ServerInfo | undefined {
  try {
    const text = new TextDecoder().decode(body);
    const { version, operator, backend, limits, routes } = JSON.parse(text);
    if (typeof operator !== 'string') return undefined;
    const known = { ...DEFAULT_LIMITS };
    for (const name of Object.keys(known) as (keyof Limits)[]) {
      if (isPlausible(name, limits?.[name])) known[name] = limits[name];
    }
    const short = (name: unknown) => `${name}`.slice(0, MAX_NAME_LENGTH);
    return {
      version: short(version),
      operator: short(operator),
      backend: short(backend),
      limits: known,
      routes: ROUTES.filter((route) => Array.isArray(routes) && routes.includes(route)),
    };
  } catch {
    return undefined;
  }
}

/** Within these bounds, no product or quotient of a few limits overflows or becomes 0. */
function isPlausible(name: keyof Limits, value: unknown): boolean {
  const isTime = name === 'workSeconds' || name === 'secondsPerPower';
  if (typeof value !== 'number') return false;
  return isTime ? value >= 1e-9 && value <= 1e12 : Number.isSafeInteger(value) && value >= 1;
}

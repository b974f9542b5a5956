// What a server says about itself. All of it is hostile input. It decides how a call is cut and on
// which route it travels, but never what is hidden or checked.

import { invalidConfig } from '../core/errors.js';
import type { Limits, Route, ServerInfo } from '../core/types.js';
import { badResponse, type Endpoint } from './endpoint.js';
import { attempt } from './http/attempt.js';
import { isUnavailable, send } from './http/resend.js';

/** Assumed where a server does not say, or says something absurd. */
const DEFAULT_LIMITS: Limits = {
  modulusBits: 16_384,
  operandBits: 32_768,
  items: 100_000,
  bodyBytes: 32 << 20,
  workSeconds: 60,
  secondsPerPower: 0.01,
};
/** Every server has these, whether or not it lists them. */
const LIST_ROUTES: readonly Route[] = ['batch', 'product', 'fixed-base'];
const MAX_NAME_LENGTH = 256;
const mediaType = 'application/json';

/** What a server will compute. */
export type Offer = Pick<ServerInfo, 'limits' | 'routes'>;

export async function readInfo(endpoint: Endpoint, signal?: AbortSignal): Promise<ServerInfo> {
  const url = endpoint.wire.infoUrlOf(endpoint.url);
  const info = url && parseInfo(await send(endpoint, { url, mediaType, signal }));
  if (!info) throw badResponse(endpoint, 'does not describe itself as a twinexp server');
  return info;
}

/** The server's description, read once for all calls. Only famodulus's wire may go without. */
export function knownInfo(
  endpoint: Endpoint,
  signal: AbortSignal,
): Promise<ServerInfo | undefined> {
  const { description, wire } = endpoint;
  if (!wire.infoIsOptional) return description.get((own) => readInfo(endpoint, own), signal);
  return description.get((own) => readInfoIfAny(endpoint, own), signal).catch(() => undefined);
}

/** Each server's offer. Refuses two servers that report the same operator. */
export function offersOf(
  endpoints: readonly Endpoint[],
  infos: readonly (ServerInfo | undefined)[],
): Offer[] {
  if (infos[0] && infos[0].operator === infos[1]?.operator) {
    const [first, second] = endpoints;
    throw invalidConfig(
      `${first.url} and ${second.url} report the same operator, who would get both shares.`,
    );
  }
  return infos.map((info) => info ?? { limits: DEFAULT_LIMITS, routes: LIST_ROUTES });
}

/** Asks once. It throws if the server is away, so that this is not remembered as "has none". */
async function readInfoIfAny(endpoint: Endpoint, signal: AbortSignal) {
  const url = endpoint.wire.infoUrlOf(endpoint.url);
  if (!url) return undefined;
  const outcome = await attempt(endpoint, { url, mediaType, signal }, endpoint.timeoutMs);
  if ('body' in outcome) return parseInfo(outcome.body);
  if (isUnavailable(outcome.error)) throw outcome.error;
  return undefined;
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
    const evaluates = Array.isArray(routes) && routes.includes('evaluate');
    const short = (name: unknown) => `${name}`.slice(0, MAX_NAME_LENGTH);
    return {
      version: short(version),
      operator: short(operator),
      backend: short(backend),
      limits: known,
      routes: evaluates ? [...LIST_ROUTES, 'evaluate'] : [...LIST_ROUTES],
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

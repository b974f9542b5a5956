// What a server says about itself. All of it is hostile input. It decides how a call is cut and on
// which route it travels, but never what is hidden or checked.

import { TwinexpError, UnusableServer } from '../core/errors.js';
import type { Limits, Route, ServerInfo } from '../core/types.js';
import type { Endpoint } from './endpoint.js';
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

/** What a server will compute. */
export type Offer = Pick<ServerInfo, 'limits' | 'routes'>;

export class SameOperator extends TwinexpError {
  readonly servers: readonly string[];

  constructor(servers: readonly string[]) {
    super(
      'INVALID_CONFIG',
      `${servers.join(' and ')} report the same operator, who would get both shares.`,
    );
    this.servers = servers;
  }
}

export function infoRequest({ wire, url: server }: Endpoint) {
  const url = wire.infoUrlOf(server);
  return url === undefined ? undefined : { url, mediaType: 'application/json' };
}

/** Whatever else answers there, such as a maintenance page, has seen no share and told no lie. */
export async function readInfo(endpoint: Endpoint, signal?: AbortSignal): Promise<ServerInfo> {
  const request = infoRequest(endpoint);
  const body = await (request && send(endpoint, { ...request, signal }))?.catch((error) => {
    if (!(error instanceof TwinexpError) || error.code !== 'BAD_RESPONSE') throw error;
  });
  const info = body && parseInfo(body);
  if (info) return info;
  const server = endpoint.url;
  const message = `${server} does not describe itself as a twinexp server.`;
  throw new UnusableServer('BAD_RESPONSE', message, { server });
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
  for (const [index, info] of infos.entries()) {
    const first = infos.findIndex((other) => other?.operator === info?.operator);
    if (info && first < index) throw new SameOperator([endpoints[first].url, endpoints[index].url]);
  }
  return infos.map((info) => info ?? { limits: DEFAULT_LIMITS, routes: LIST_ROUTES });
}

/** Asks once. It throws if the server is away, so that this is not remembered as "has none". */
async function readInfoIfAny(endpoint: Endpoint, signal: AbortSignal) {
  const request = infoRequest(endpoint);
  if (!request) return undefined;
  const outcome = await attempt(endpoint, { ...request, signal }, endpoint.timeoutMs);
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

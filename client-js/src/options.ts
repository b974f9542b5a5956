// The one reader of options. A message names the option, never a value.

import { requireChoice } from './arithmetic/choice.js';
import { readSignal } from './core/abort.js';
import { invalidConfig, invalidInput, isIntegerIn, requireBits } from './core/errors.js';
import { refuseUnknown } from './core/names.js';
import type {
  CallOptions,
  Check,
  ClientOptions,
  ConnectionOptions,
  DraftOptions,
  Group,
  Hooks,
  LocalOptions,
  PrepareOptions,
  Secret,
} from './core/types.js';
import { defaultExponentBits } from './groups/validation.js';

const SECRETS: readonly unknown[] = ['exponent', 'base', 'both', 'none'];
const MAX_CHALLENGES = 65_535;
const MAX_COUNT = 1_000_000;
const MAX_SERVERS = 8;
const DEFAULT_TIMEOUT_MS = 60_000;
/** Timers overflow beyond this, which is over 24 days. */
const MAX_TIMER_MS = 0x7fff_ffff;

const OF_CALLS = ['deadlineMs', 'signal', 'onProgress', 'onStatistics'];
const OF_FORMULAS = ['check', 'exponentBits', 'baseInSubgroup', ...OF_CALLS];
const OF_LISTS = ['secret', ...OF_FORMULAS];
const OF_LOCAL = ['group', 'arithmetic'];
export const OF_CONNECTIONS = ['timeoutMs', 'allowInsecureHttp', 'onRequest'];
const OF_CLIENTS = [
  ...['servers', 'shares', 'outsource', 'deadlineMs', 'fallback', 'intercept', 'onServerFault'],
  ...OF_LOCAL,
  ...OF_CONNECTIONS,
];

/** What a call's options are read against. */
export interface Context {
  readonly group: Group;
  /** A client with no servers ignores `check`, and needs no `secret`. */
  readonly isLocal: boolean;
}

export interface CallSettings {
  readonly check: Check;
  readonly bits: number;
  readonly baseInSubgroup: boolean;
  readonly hooks: Hooks;
}

export function readLocalConfig(given: LocalOptions) {
  const { group, arithmetic } = refuseUnknown(given, OF_LOCAL, invalidConfig);
  return { group, arithmetic: requireChoice(arithmetic) };
}

export function readClientConfig(given: ClientOptions) {
  const config = refuseUnknown(given, OF_CLIENTS, invalidConfig);
  const { servers } = config;
  if (!Array.isArray(servers) || !isIntegerIn(servers.length, 1, MAX_SERVERS)) {
    throw invalidConfig(`servers must list from 1 to ${MAX_SERVERS} servers.`);
  }
  const { shares = servers.length } = config;
  if (!isIntegerIn(shares, Math.min(servers.length, 2), servers.length)) {
    throw invalidConfig(
      'shares must be at most the number of servers, and at least 2 if there are several.',
    );
  }
  requireOneOf(config.fallback, 'fallback', ['local']);
  requireOneOf(config.outsource, 'outsource', ['always', 'when-faster']);
  requireFunction(config.intercept, 'intercept');
  requireFunction(config.onServerFault, 'onServerFault');
  const deadlineMs = readDuration(config.deadlineMs, 'deadlineMs');
  return { ...config, servers, shares, deadlineMs, arithmetic: requireChoice(config.arithmetic) };
}

export function readConnection({ timeoutMs, allowInsecureHttp, onRequest }: ConnectionOptions) {
  requireFunction(onRequest, 'onRequest');
  return {
    timeoutMs: readDuration(timeoutMs, 'timeoutMs') ?? DEFAULT_TIMEOUT_MS,
    allowInsecureHttp: allowInsecureHttp === true,
    onRequest,
  };
}

export function readListOptions(given: Partial<CallOptions> | undefined, context: Context) {
  const options = refuseUnknown(given, OF_LISTS);
  const secret = options.secret ?? (context.isLocal ? 'both' : undefined);
  if (!SECRETS.includes(secret)) {
    throw invalidInput("secret is required: 'exponent', 'base', 'both' or 'none'.");
  }
  const boundMayGrow = context.isLocal && options.exponentBits === undefined;
  return { ...readSettings(options, context), secret: secret as Secret, boundMayGrow };
}

export function readFormulaOptions(given: Partial<CallOptions> | undefined, context: Context) {
  return readSettings(refuseUnknown(given, OF_FORMULAS), context);
}

export function readDraftOptions(given: DraftOptions | undefined, context: Context) {
  const { anticipate = false, ...options } = refuseUnknown(given, ['anticipate', ...OF_FORMULAS]);
  if (typeof anticipate !== 'boolean') throw invalidInput('anticipate must be true or false.');
  return { ...readSettings(options, context), anticipate };
}

export function readPoolOptions(given: Partial<CallOptions> | undefined, context: Context) {
  const options = refuseUnknown(given, OF_LISTS);
  if (options.secret === 'base' || options.secret === 'both') {
    throw invalidInput('precompute does not hide its bases. For a secret base, use fixedBaseExp.');
  }
  return readSettings(options, context);
}

export function readHookOptions(given: Hooks | undefined): Hooks {
  return readHooks(refuseUnknown(given, OF_CALLS));
}

export function readPrepareOptions(given: PrepareOptions | undefined) {
  const { masks = 0, ...hooks } = refuseUnknown(given, ['masks', ...OF_CALLS]);
  return { masks: readCount(masks, 'masks'), hooks: readHooks(hooks) };
}

export function readCount(count: unknown, name: string): number {
  if (!isIntegerIn(count, 0, MAX_COUNT)) {
    throw invalidInput(`${name} must be a whole number in 0..${MAX_COUNT}.`);
  }
  return count;
}

/** An optional time in milliseconds, cut to what a timer can count. */
export function readDuration(ms: unknown, name: string, refuse = invalidConfig) {
  if (ms === undefined) return undefined;
  if (!isIntegerIn(ms, 1, Infinity)) throw refuse(`${name} must be a positive whole number.`);
  return Math.min(ms, MAX_TIMER_MS);
}

function readSettings(options: Partial<CallOptions>, { group, isLocal }: Context): CallSettings {
  const { check = 'verify', exponentBits: bits } = options;
  return {
    check: isLocal ? 'none' : readCheck(check),
    bits: bits === undefined ? defaultExponentBits(group) : requireBits(bits, 'exponentBits'),
    baseInSubgroup: options.baseInSubgroup === true,
    hooks: readHooks(options),
  };
}

function readCheck(check: Check): Check {
  if (check === 'verify' || check === 'none') return check;
  const { challenges } = typeof check === 'object' ? refuseUnknown(check, ['challenges']) : {};
  if (!isIntegerIn(challenges, 1, MAX_CHALLENGES)) {
    throw invalidInput(
      `check must be 'verify', 'none' or { challenges: c }, with c in 1..${MAX_CHALLENGES}.`,
    );
  }
  return { challenges };
}

function readHooks({ deadlineMs, signal, onProgress, onStatistics }: Hooks): Hooks {
  if ([onProgress, onStatistics].some((hook) => hook && typeof hook !== 'function')) {
    throw invalidInput('onProgress and onStatistics must be functions.');
  }
  return {
    deadlineMs: readDuration(deadlineMs, 'deadlineMs', invalidInput),
    signal: readSignal(signal),
    onProgress,
    onStatistics,
  };
}

function requireOneOf(value: unknown, name: string, choices: readonly unknown[]): void {
  if (value === undefined || choices.includes(value)) return;
  throw invalidConfig(
    `${name} must be ${choices.map((choice) => `'${choice}'`).join(', ')} or absent.`,
  );
}

function requireFunction(hook: unknown, name: string): void {
  if (hook !== undefined && typeof hook !== 'function')
    throw invalidConfig(`${name} must be a function.`);
}

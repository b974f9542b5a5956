// The one reader of options. A message names the option, never a value.

import { requireChoice } from './arithmetic/choice.js';
import { readSignal } from './core/abort.js';
import { invalidConfig, invalidInput, isIntegerIn, requireBits } from './core/errors.js';
import { refuseNearMisses, refuseUnknown } from './core/names.js';
import type {
  CallOptions,
  Check,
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

const HOOKS = ['signal', 'onProgress', 'onStatistics'];
const OF_FORMULAS = ['check', 'exponentBits', 'baseInSubgroup', ...HOOKS];
const OF_LISTS = ['secret', ...OF_FORMULAS];
export const OF_CONNECTIONS = ['timeoutMs', 'allowInsecureHttp', 'onRequest'];

/** What a call's options are read against. */
export interface Context {
  readonly group: Group;
  /** A client with no servers ignores `check`, and needs no `secret`. */
  readonly isLocal: boolean;
}

export interface Settings {
  readonly check: Check;
  readonly bits: number;
  readonly baseInSubgroup: boolean;
  readonly hooks: Hooks;
}

export function readListOptions(given: Partial<CallOptions> | undefined, context: Context) {
  const options = refuseNearMisses(given, OF_LISTS);
  const secret = options.secret ?? (context.isLocal ? 'none' : undefined);
  if (!SECRETS.includes(secret)) {
    throw invalidInput("secret is required: 'exponent', 'base', 'both' or 'none'.");
  }
  const ignoresBound = context.isLocal && (secret === 'none' || secret === 'base');
  const settings = readSettings(
    ignoresBound ? { ...options, exponentBits: undefined } : options,
    context,
  );
  return { ...settings, secret: secret as Secret };
}

export function readFormulaOptions(
  given: Partial<CallOptions> | undefined,
  context: Context,
): Settings {
  return readSettings(refuseUnknown(given, OF_FORMULAS), context);
}

export function readPoolOptions(
  given: Partial<CallOptions> | undefined,
  context: Context,
): Settings {
  const options = refuseNearMisses(given, OF_LISTS);
  if (options.secret === 'base' || options.secret === 'both') {
    throw invalidInput('precompute does not hide its bases. For a secret base, use fixedBaseExp.');
  }
  return readSettings(options, context);
}

export function readHookOptions(given: Hooks | undefined): Hooks {
  return readHooks(refuseUnknown(given, HOOKS));
}

export function readPrepareOptions(given: PrepareOptions | undefined) {
  const { masks = 0, ...hooks } = refuseUnknown(given, ['masks', ...HOOKS]);
  return { masks: readCount(masks, 'masks'), hooks: readHooks(hooks) };
}

/** A client's options, of which `more` are known besides those of `createLocal`. */
export function readConfig<Options extends LocalOptions>(
  given: Options,
  more: readonly string[] = [],
) {
  const config = refuseNearMisses(given, ['group', 'arithmetic', ...more], invalidConfig);
  return { ...config, arithmetic: requireChoice(config.arithmetic) };
}

export function requireOneOf(value: unknown, name: string, choices: readonly unknown[]): void {
  if (value === undefined || choices.includes(value)) return;
  throw invalidConfig(
    `${name} must be ${choices.map((choice) => `'${choice}'`).join(', ')} or absent.`,
  );
}

export function readCount(count: unknown, name: string): number {
  if (!isIntegerIn(count, 0, MAX_COUNT)) {
    throw invalidInput(`${name} must be a whole number in 0..${MAX_COUNT}.`);
  }
  return count;
}

function readSettings(options: Partial<CallOptions>, { group, isLocal }: Context): Settings {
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
  const { challenges } = refuseNearMisses(check, ['challenges']);
  if (!isIntegerIn(challenges, 1, MAX_CHALLENGES)) {
    throw invalidInput(
      `check must be 'verify', 'none' or { challenges: c }, with c in 1..${MAX_CHALLENGES}.`,
    );
  }
  return { challenges };
}

function readHooks({ signal, onProgress, onStatistics }: Hooks): Hooks {
  if ([onProgress, onStatistics].some((hook) => hook && typeof hook !== 'function')) {
    throw invalidInput('onProgress and onStatistics must be functions.');
  }
  return { signal: readSignal(signal), onProgress, onStatistics };
}

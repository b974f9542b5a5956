// Turns the settings' text into values. Each failure names its field.

import { type Check, groups, type Secret } from 'twinexp';
import { invalid } from '../failure';
import type { GroupChoice } from '../group';
import type { Protocol } from '../protocol';
import { plural } from '../ui/format';
import { bitLength, type Operation, type Workload } from '../workload';
import { SERVER_SETTINGS, type ServerSetting, type SettingName } from './names';
import { type Radix, readPasted } from './pasted';
import type { Settings } from './store';

const COUNTS = {
  n: { label: 'The number of powers', most: 10_000 },
  selections: { label: 'The number of selections', most: 300 },
  bits: { label: 'The number of exponent bits', most: 16_384 },
  repeats: { label: 'The number of repeats', most: 25 },
  c: { label: 'The number of challenges', most: 100 },
} satisfies Partial<Record<SettingName, unknown>>;

export function readCount(settings: Settings, name: keyof typeof COUNTS): number {
  const { label, most } = COUNTS[name];
  const count = wholeNumber(settings(name)) ?? 0n;
  if (count >= 1 && count <= most) return Number(count);
  throw invalid(name, `${label} must be a whole number from 1 to ${most.toLocaleString('en')}.`);
}

/** Decimal digits, in groups of three or not. A full stop is refused: 1.000 may be one. */
export function wholeNumber(text: string): bigint | undefined {
  const valid = /^(\d+|\d{1,3}([,\s'’_]\d{3})+)$/.test(text);
  return valid ? BigInt(text.replace(/\D/g, '')) : undefined;
}

export function readGroup(settings: Settings): GroupChoice {
  const name = settings('group');
  if (name !== 'custom') return namedGroup(name as keyof typeof groups);
  const radix = settings('radix') as Radix;
  const read = (letter: 'p' | 'q' | 'g') => readPasted(letter, settings(letter), radix);
  const p = read('p');
  const [q, g] = (['q', 'g'] as const).map((letter) => (settings(letter) ? read(letter) : null));
  return {
    name,
    label: 'your own group',
    group: { p: p.value, q: q?.value, g: g?.value },
    looksDecimal: radix === 'hex' && [p, q, g].every((number) => number?.mayBeDecimal ?? true),
  };
}

export function namedGroup(name: keyof typeof groups): GroupChoice {
  return { name, label: `the group ${name}`, group: groups[name] };
}

export function readWorkload(settings: Settings, { group }: GroupChoice): Workload {
  return {
    group,
    operation: settings('operation') as Operation,
    n: readCount(settings, 'n'),
    exponentBits: settings('bits') ? readCount(settings, 'bits') : bitLength(group.q ?? group.p),
  };
}

function readCheck(settings: Settings): Check {
  const check = settings('check');
  return check === 'verify' || check === 'none' ? check : { challenges: readCount(settings, 'c') };
}

/** A ballot passes its own `secret`. */
export function readProtocol(settings: Settings, secret = settings('secret') as Secret): Protocol {
  return { secret, check: readCheck(settings), hasOneServer: usedServers(settings).length === 1 };
}

/** The fields that hold an address. */
export function usedServers(settings: Settings): ServerSetting[] {
  return SERVER_SETTINGS.filter((field) => settings(field) !== '');
}

export function readShares(settings: Settings): number {
  const { length } = usedServers(settings);
  if (length === 0) throw invalid('server1', 'Give the address of at least one server.');
  const shares = Number(settings('shares') || length);
  if (shares <= length) return shares;
  const message = `${shares} shares need as many servers, and you have named ${plural(length, 'server')}.`;
  throw invalid('shares', message);
}

// Stands in for the election's ballot box. It keeps this tab's sealed ballot across a reload.
// A sealed ballot is public: it shows neither the choice nor a nonce.

import { fromHex, toHex } from 'twinexp';
import type { Ballot } from './types';

const KEY = 'twinexp-sealed-ballot';

export function depositedBallot(): Ballot | undefined {
  const revive = (_: string, value: unknown) =>
    typeof value === 'string' ? fromHex(value) : value;
  return withStorage((storage) => JSON.parse(storage.getItem(KEY) ?? 'null', revive) ?? undefined);
}

export function deposit(ballot: Ballot): void {
  const write = (_: string, value: unknown) => (typeof value === 'bigint' ? toHex(value) : value);
  withStorage((storage) => storage.setItem(KEY, JSON.stringify(ballot, write)));
}

export function emptyBallotBox(): void {
  withStorage((storage) => storage.removeItem(KEY));
}

/** A browser that blocks storage throws. The page then only forgets the ballot on a reload. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

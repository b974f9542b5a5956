import { expect } from '@playwright/test';
import { modPow } from 'bigint-mod-arith';
import { groups } from 'twinexp';

export const SEALED = 'Your ballot is sealed, and every proof holds';

/** An expression for the page. */
export const STORED_BALLOT = `sessionStorage.getItem('twinexp-sealed-ballot')`;

const { p, g } = groups.modp3072;
/** That of the sample election, which makes no secret of it. */
const PRIVATE_KEY = 0x9e3779b97f4a7c15f39cc0605cedc834n;

/** Decrypts the ballot, which must hold one vote, at this place. Gives all its options' numbers. */
export function expectVote(stored: unknown, place: number): string[] {
  const selections: Record<string, string>[] = JSON.parse(`${stored}`).selections;
  const decrypted = selections.map(
    ({ alpha, beta }) => (BigInt(`0x${beta}`) * modPow(BigInt(`0x${alpha}`), -PRIVATE_KEY, p)) % p,
  );
  expect(decrypted).toEqual([1n, 1n, 1n, 1n].with(place, g));
  return selections.flatMap(Object.values);
}

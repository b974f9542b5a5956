// A verifier of Swiss Post's proofs of exponentiation, with two real servers, one and none.

import { createHash } from 'node:crypto';
import { describe, expect, inject, test } from 'vitest';
import {
  type Client,
  createClient,
  createLocal,
  fromHex,
  isMember,
  toBytes,
  visible,
} from '../../src/index.js';
import { safeGroup } from '../support/groups.js';
import { power, sharedData } from '../support/oracle.js';
import { takeAllHelp } from '../support/spies.js';

type Hashed = bigint | string | Hashed[];

interface Proof {
  group: { p: bigint; q: bigint };
  bases: bigint[];
  statement: bigint[];
  labels: string[];
  e: bigint;
  z: bigint;
}

function hash(item: Hashed): Buffer {
  const parts =
    typeof item === 'bigint'
      ? [[1], toBytes(item)]
      : typeof item === 'string'
        ? [[2], Buffer.from(item)]
        : [[3], ...item.map(hash)];
  return createHash('sha3-256')
    .update(Buffer.concat(parts.map((part) => Buffer.from(part))))
    .digest();
}

function challengeOf(
  { group, bases, statement, labels }: Omit<Proof, 'e' | 'z'>,
  commitments: bigint[],
) {
  const context = ['ExponentiationProof', ...(labels.length > 0 ? [labels] : [])];
  return fromHex(
    hash([[group.p, group.q, bases], statement, commitments, context]).toString('hex'),
  );
}

async function holds(client: Client, proof: Proof) {
  const { group, bases, statement } = proof;
  if (![...bases, ...statement].every((x) => isMember(group, x))) return false;
  const [z, e] = [visible(proof.z), visible(proof.e)];
  const commitments = bases.map((base, i) =>
    visible(base).pow(z).over(visible(statement[i]).pow(e)),
  );
  return challengeOf(proof, await client.evaluate(commitments)) === proof.e;
}

function ownProof(): Proof {
  const { p, q } = safeGroup;
  const [bases, x, b] = [[4n, 9n, 25n], q - 5n, q - 77n];
  const claim = {
    group: { p, q },
    bases,
    statement: bases.map((base) => power(base, x, p)),
    labels: ['own'],
  };
  const e = challengeOf(
    claim,
    bases.map((base) => power(base, b, p)),
  );
  return { ...claim, e, z: (b + e * x) % q };
}

function publishedProofs(): Proof[] | undefined {
  type Case = Record<string, Record<string, never>>;
  const numbers = (list: string[]) => list.map(fromHex);
  return sharedData('swisspost-exponentiation-proofs.json')?.cases.map(
    ({ context, input }: Case) => ({
      group: { p: fromHex(context.p), q: fromHex(context.q) },
      bases: numbers(input.bases),
      statement: numbers(input.statement),
      labels: input.additional_information,
      e: fromHex((input.proof as { e: string }).e),
      z: fromHex((input.proof as { z: string }).z),
    }),
  );
}

describe.each([2, 1, 0])('with %i servers', (count) => {
  async function expectSound(proof: Proof) {
    takeAllHelp();
    const { group, statement, e, z } = proof;
    const servers = inject('servers').slice(0, count);
    const client = count > 0 ? createClient({ servers, group }) : createLocal({ group });
    const last = statement.at(-1)!;
    const altered = [
      { e: e + 1n },
      { z: z + 1n },
      ...[(4n * last) % group.p, group.p - last].map((x) => ({ statement: statement.with(-1, x) })),
    ];
    expect(await holds(client, proof)).toBe(true);
    for (const change of altered) expect(await holds(client, { ...proof, ...change })).toBe(false);
  }

  test('a proof holds, and altered ones do not', () => expectSound(ownProof()));

  test("Swiss Post's proofs hold, and altered ones do not", async ({ skip }) => {
    for (const proof of publishedProofs() ?? skip('the published proofs are not here'))
      await expectSound(proof);
  });
});

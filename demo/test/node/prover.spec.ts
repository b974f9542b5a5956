import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { modPow } from 'bigint-mod-arith';
import {
  type Check,
  type Client,
  createClient,
  createLocal,
  defineGroup,
  type EvaluateOptions,
  fromHex,
  groups,
  secret,
} from 'twinexp';
import { draftBallot, noncesFor, type Vote } from '../../src/ballot/prover';
import type { Ballot, Selection } from '../../src/ballot/types';
import { verifyBallot } from '../../src/ballot/verifier';
import { urls } from '../support/services';

const PUBLISHED = new URL('../../../../shared/data/ballot-electionguard.json', import.meta.url);

const group = groups.modp1024;
const privateKey = 0x1234_5678_9abcn;
const election = {
  ...group,
  publicKey: modPow(group.g, privateKey, group.p),
  context: 7n,
  limit: 1,
};
const local = createLocal({ group });

async function encryptBallot(engine: Client, votes: Vote[], options?: EvaluateOptions) {
  const draft = await draftBallot(engine, election, noncesFor(votes.length), options);
  return draft.seal(votes, { onStatistics: options?.onStatistics });
}

test('a published ElectionGuard ballot comes out the same from its nonces', async () => {
  test.skip(!existsSync(PUBLISHED), 'ballot-electionguard.json is absent');
  const published = JSON.parse(readFileSync(PUBLISHED, 'utf8'), (_, value) =>
    typeof value === 'string' && /^[0-9a-f]{41,}$/.test(value) ? fromHex(value) : value,
  );
  const { p, q, g } = defineGroup<Record<'p' | 'q' | 'g', bigint>>(published);
  const client = createClient({ servers: urls().servers, group: { p, q, g } });
  const modQ = (value: bigint) => ((value % q) + q) % q;
  expect(published.contests).toHaveLength(2);

  for (const { limit, selections, a, b, c, v } of published.contests) {
    const options: (Selection & { vote: 0 | 1; nonce: bigint })[] = selections;
    const contest = { p, q, g, publicKey: published.K, context: published.Qbar, limit };
    const nonces = {
      selections: options.map(({ vote, nonce, c0, c1, v0, v1 }) => ({
        r: secret(nonce),
        u0: secret(modQ(v0 - c0 * nonce)),
        u1: secret(modQ(v1 - c1 * nonce)),
        simulated: secret(vote ? c0 : c1),
      })),
      u: secret(modQ(v - c * options.reduce((sum, { nonce }) => sum + nonce, 0n))),
    };
    const draft = await draftBallot(client, contest, nonces);
    draft.anticipate(options.map(() => 0));
    const ballot = await draft.seal(options.map(({ vote }) => vote));
    expect(ballot).toEqual({
      selections: options.map(({ alpha, beta, a0, b0, a1, b1, c0, c1, v0, v1 }) => ({
        alpha,
        beta,
        a0,
        b0,
        a1,
        b1,
        c0,
        c1,
        v0,
        v1,
      })),
      a,
      b,
      c,
      v,
    });
    expect(await verifyBallot(client, contest, ballot)).toBe(true);
  }
});

for (const check of ['verify', { challenges: 2 }, 'none'] as Check[]) {
  test(`two votes send requests of one shape, check ${JSON.stringify(check)}`, async () => {
    async function shapeOf(votes: (0 | 1)[]) {
      const requests: unknown[][] = [[], []];
      const client = createClient({
        servers: urls().servers,
        group,
        intercept({ server, exponents, ...rest }, send) {
          requests[server]!.push({ ...rest, exponents: exponents.length });
          return send();
        },
      });
      const bytes: number[] = [];
      await encryptBallot(client, votes, {
        check,
        onStatistics: ({ bytesSent }) => bytes.push(bytesSent),
      });
      return { requests, bytes };
    }
    const first = await shapeOf([1, 0, 0]);
    expect(first.requests[1]!.length).toBe(typeof check === 'object' ? 3 : 1);
    expect(await shapeOf([0, 0, 1])).toEqual(first);
  });
}

test('a ballot decrypts to its votes', async () => {
  const { selections } = await encryptBallot(local, [0, 1, 0]);
  const decrypted = selections.map(
    ({ alpha, beta }) => (beta * modPow(alpha, -privateKey, group.p)) % group.p,
  );
  expect(decrypted).toEqual([1n, group.g, 1n]);
});

test('two ballots from the same handles have no number in common', async () => {
  const nonces = noncesFor(1);
  const cast = async () => (await draftBallot(local, election, nonces)).seal([1]);
  const numbers = [await cast(), await cast()].flatMap(({ selections, ...sum }) => [
    ...Object.values(selections[0]!),
    ...Object.values(sum),
  ]);
  expect(new Set(numbers).size).toBe(2 * 14);
});

test('the verifier refuses a change to any number, and an overvote', async () => {
  const verify = (ballot: Ballot) => verifyBallot(local, election, ballot);
  const ballot = await encryptBallot(local, [1]);
  expect(await verify(ballot)).toBe(true);
  for (const [name, value] of Object.entries(ballot.selections[0]!)) {
    const selections = [{ ...ballot.selections[0]!, [name]: value + 1n }];
    expect(await verify({ ...ballot, selections }), name).toBe(false);
  }
  for (const name of ['a', 'b', 'c', 'v'] as const) {
    expect(await verify({ ...ballot, [name]: ballot[name] + 1n }), name).toBe(false);
  }
  expect(await verify(await encryptBallot(local, [1, 1]))).toBe(false);
});

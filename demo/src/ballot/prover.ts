// An example of integration: exponential ElGamal with the proofs of ElectionGuard 1.x.
//
// Hiding exponents is not enough, since a server also sees the bases and their order. The textbook
// prover raises the ciphertext to the challenge in the branch that it simulates, which shows the
// vote. This one knows the ciphertext's logarithms, so it writes every value as powers of g and of
// the public key, in one draft whose shape is the same for every vote. The vote enters only as a
// secret exponent: no handle is chosen by it, and no product of large numbers depends on it.

import {
  type Client,
  type EvaluateOptions,
  type Hooks,
  later,
  type SecretHandle,
  secret,
  visible,
} from 'twinexp';
import { challengeOf } from './hash';
import type { Ballot, Election, Selection } from './types';

export type Vote = 0 | 1;

/** One option's fresh secrets, drawn uniformly below q. */
export interface SelectionSecrets {
  nonce: bigint;
  /** The masks of the proof's two branches, "it holds 0" and "it holds 1". */
  u0: bigint;
  u1: bigint;
  /** The challenge of the branch that is false. */
  simulated: bigint;
}

export interface BallotSecrets {
  selections: SelectionSecrets[];
  /** The mask of the proof that the votes add up to the election's limit. */
  u: bigint;
}

/** Takes a vote for each option. It works once: a changed vote needs a new draft, with new secrets. */
export type CastBallot = (votes: Vote[], hooks?: Hooks) => Promise<Ballot>;

/**
 * Computes all of one contest that does not need the vote, while the voter reads.
 * The engine is `createClient(…)` or `createLocal(…)`.
 */
export async function draftBallot(
  engine: Pick<Client, 'draft'>,
  election: Election,
  secrets: BallotSecrets,
  options?: EvaluateOptions,
): Promise<CastBallot> {
  const { q } = election;
  const [g, key] = [visible(election.g), visible(election.publicKey)];

  /** The ElGamal encryption of g^message. The handle shares the nonce once for both powers. */
  function encrypt(nonce: bigint, message: SecretHandle) {
    const r = secret(nonce);
    return [g.pow(r), key.pow(r).times(g.pow(message))] as const;
  }

  const awaited = secrets.selections.map((selection) => ({
    ...selection,
    vote: later({ bits: 1 }),
    shift0: later(),
    shift1: later(),
  }));
  const mask = secret(secrets.u);
  const draft = await engine.draft(
    {
      selections: awaited.map(({ nonce, u0, u1, vote, shift0, shift1 }) => ({
        ciphertext: encrypt(nonce, vote),
        holds0: encrypt(u0, shift0),
        holds1: encrypt(u1, shift1),
      })),
      a: g.pow(mask),
      b: key.pow(mask),
    },
    options,
  );

  return async (votes, hooks) => {
    // A branch's commitment encrypts 0 if the branch is true, and else ± its simulated challenge.
    const values = awaited.flatMap(({ vote, shift0, shift1, simulated }, i) => [
      [vote, BigInt(votes[i] as Vote)] as const,
      [shift0, select(votes[i] as Vote, 0n, (q - simulated) % q)] as const,
      [shift1, select(votes[i] as Vote, simulated, 0n)] as const,
    ]);
    return prove(await draft.complete(values, hooks), election, secrets, votes);
  };
}

interface Powers extends Record<'a' | 'b', bigint> {
  selections: Record<'ciphertext' | 'holds0' | 'holds1', [bigint, bigint]>[];
}

/** The rest is hashing and a few multiplications. */
async function prove(
  powers: Powers,
  { p, q, context }: Election,
  { selections, u }: BallotSecrets,
  votes: Vote[],
): Promise<Ballot> {
  async function proveOption(
    { nonce, u0, u1, simulated }: SelectionSecrets,
    i: number,
  ): Promise<Selection> {
    const vote = votes[i] as Vote;
    const { ciphertext, holds0, holds1 } = powers.selections[i] as Powers['selections'][0];
    const [[alpha, beta], [a0, b0], [a1, b1]] = [ciphertext, holds0, holds1];
    const real = ((await challengeOf(q, context, alpha, beta, a0, b0, a1, b1)) + q - simulated) % q;
    const [c0, c1] = [select(vote, real, simulated), select(vote, simulated, real)];
    const [v0, v1] = [(u0 + c0 * nonce) % q, (u1 + c1 * nonce) % q];
    return { alpha, beta, a0, b0, a1, b1, c0, c1, v0, v1 };
  }
  const encrypted = await Promise.all(selections.map(proveOption));

  // The product of the ciphertexts encrypts the number of votes, under the sum of the nonces.
  const alphas = encrypted.reduce((product, { alpha }) => (product * alpha) % p, 1n);
  const betas = encrypted.reduce((product, { beta }) => (product * beta) % p, 1n);
  const nonces = selections.reduce((sum, { nonce }) => sum + nonce, 0n);
  const { a, b } = powers;
  const c = await challengeOf(q, context, alphas, betas, a, b);
  return { selections: encrypted, a, b, c, v: (u + c * nonces) % q };
}

/** Both values are computed whatever the vote is. */
function select(vote: Vote, ...values: [ifZero: bigint, ifOne: bigint]): bigint {
  return values[vote];
}

// An example of integration: exponential ElGamal with the proofs of ElectionGuard 1.x.
//
// Hiding exponents is not enough, since a server also sees the bases and their order. The textbook
// prover raises the ciphertext to the challenge in the branch that it simulates, which shows the
// vote. This one knows the ciphertext's logarithms, so it writes every value as powers of g and of
// the public key, in one draft whose shape is the same for every vote. The vote enters only as a
// secret exponent, and no handle is chosen by it.

import {
  type Client,
  type EvaluateOptions,
  type Formula,
  type Hooks,
  later,
  nonce,
  type SecretHandle,
  visible,
} from 'twinexp';
import { challengeOf } from './hash';
import type { Ballot, Election, Selection } from './types';

export type Vote = 0 | 1;

/** What one option's proof needs to know: as handles in the draft, and as numbers afterwards. */
type OptionWitnesses<T> = {
  /** The ciphertext's nonce. */
  r: T;
  /** The masks of the proof's two branches, "it holds 0" and "it holds 1". */
  u0: T;
  u1: T;
  /** The challenge of the branch that is false. */
  simulated: T;
};

export type Witnesses<T> = {
  selections: OptionWitnesses<T>[];
  /** The mask of the proof that the votes add up to the election's limit. */
  u: T;
};

/** Both methods take a vote for each option. */
export interface BallotDraft {
  /** Computes ahead with the present choice, which may change any number of times. */
  anticipate(votes: Vote[]): void;
  /** It works once. The witnesses stay inside, since they would show the vote. */
  seal(votes: Vote[], hooks?: Hooks): Promise<Ballot>;
}

/** Each draft draws their values afresh, so they may serve any number of drafts. */
export function noncesFor(options: number): Witnesses<SecretHandle> {
  const ofOption = () => ({ r: nonce(), u0: nonce(), u1: nonce(), simulated: nonce() });
  return { selections: Array.from({ length: options }, ofOption), u: nonce() };
}

/**
 * Computes all of one contest that does not need the vote, while the voter reads.
 * The engine is `createClient(…)` or `createLocal(…)`.
 */
export async function draftBallot(
  engine: Pick<Client, 'draft'>,
  election: Election,
  nonces: Witnesses<SecretHandle>,
  options?: EvaluateOptions,
): Promise<BallotDraft> {
  const [g, key] = [visible(election.g), visible(election.publicKey)];
  const encrypt = (r: SecretHandle, message: Formula) =>
    [g.pow(r), key.pow(r).times(message)] as const;

  const awaited = nonces.selections.map((own) => ({ ...own, vote: later({ bits: 1 }) }));
  const selections = awaited.map(({ r, u0, u1, simulated, vote }) => {
    // A branch's commitment encrypts g^0 if the branch is true, and else g^(±simulated).
    const shift = g.pow(simulated);
    return {
      ciphertext: encrypt(r, g.pow(vote)),
      holds0: encrypt(u0, visible(1n).over(shift.pow(vote))),
      holds1: encrypt(u1, shift.over(shift.pow(vote))),
    };
  });
  const powers = { selections, a: g.pow(nonces.u), b: key.pow(nonces.u) };
  const tree = { powers, witnesses: nonces };
  const draft = await engine.draft(tree, { ...options, anticipate: true });

  const valuesOf = (votes: Vote[]) =>
    awaited.map(({ vote }, i) => [vote, BigInt(votes[i] as Vote)] as const);
  return {
    anticipate: (votes) => void draft.anticipate(valuesOf(votes)),
    async seal(votes, hooks) {
      const { powers, witnesses } = await draft.complete(valuesOf(votes), hooks);
      return prove(powers, election, witnesses, votes);
    },
  };
}

interface Powers extends Record<'a' | 'b', bigint> {
  selections: Record<'ciphertext' | 'holds0' | 'holds1', [bigint, bigint]>[];
}

/** The rest is hashing and a few multiplications. */
async function prove(
  powers: Powers,
  { p, q, context }: Election,
  { selections, u }: Witnesses<bigint>,
  votes: Vote[],
): Promise<Ballot> {
  async function proveOption(
    { r, u0, u1, simulated }: OptionWitnesses<bigint>,
    i: number,
  ): Promise<Selection> {
    const vote = votes[i] as Vote;
    const { ciphertext, holds0, holds1 } = powers.selections[i] as Powers['selections'][0];
    const [[alpha, beta], [a0, b0], [a1, b1]] = [ciphertext, holds0, holds1];
    const real = ((await challengeOf(q, context, alpha, beta, a0, b0, a1, b1)) + q - simulated) % q;
    const [c0, c1] = [select(vote, real, simulated), select(vote, simulated, real)];
    const [v0, v1] = [(u0 + c0 * r) % q, (u1 + c1 * r) % q];
    return { alpha, beta, a0, b0, a1, b1, c0, c1, v0, v1 };
  }
  const encrypted = await Promise.all(selections.map(proveOption));

  // The product of the ciphertexts encrypts the number of votes, under the sum of the nonces.
  const alphas = encrypted.reduce((product, { alpha }) => (product * alpha) % p, 1n);
  const betas = encrypted.reduce((product, { beta }) => (product * beta) % p, 1n);
  const nonces = selections.reduce((sum, { r }) => sum + r, 0n);
  const { a, b } = powers;
  const c = await challengeOf(q, context, alphas, betas, a, b);
  return { selections: encrypted, a, b, c, v: (u + c * nonces) % q };
}

/** Both values are computed whatever the vote is. */
function select(vote: Vote, ...values: [ifZero: bigint, ifOne: bigint]): bigint {
  return values[vote];
}

// The ways to cast a sample ballot. Each does what it can before the vote, and gives the rest.

import {
  type Client,
  type EvaluateOptions,
  type Hooks,
  later,
  type SecretHandle,
  secret,
} from 'twinexp';
import type { SampleBallot } from './election';

export interface CastValues {
  ballot: unknown;
  /** The values of the nonces, for the proofs' responses. They never leave the page. */
  witnesses: bigint[];
  reply?: unknown;
}

/** What the voter waits for. */
export type Cast = (hooks?: Hooks) => Promise<CastValues>;

export async function drafted(
  client: Client,
  sample: SampleBallot,
  options: EvaluateOptions = {},
): Promise<Cast> {
  const pairs = sample.vote.map((value) => [later(), value] as const);
  const vote = pairs.map(([handle]) => handle);
  const draft = await client.draft(treeOf(sample, vote), options);
  return async (hooks) =>
    withReply(await draft.complete(pairs, hooks), client, sample, { ...options, ...hooks });
}

/** With no draft, only the masks and the connections are ready. */
export async function prepared(client: Client, sample: SampleBallot): Promise<Cast> {
  await client.prepare({ masks: sample.masks });
  return async (hooks) => {
    const vote = sample.vote.map((value) => secret(value));
    return withReply(await client.evaluate(treeOf(sample, vote), hooks), client, sample, hooks);
  };
}

export function treeOf({ formulas, nonces }: SampleBallot, vote: readonly SecretHandle[]) {
  return { ballot: formulas(vote, nonces), witnesses: nonces };
}

/** The same ballot again, so that two ways can be compared. A voting page never repeats a nonce. */
export function repeated(sample: SampleBallot, { witnesses }: CastValues): SampleBallot {
  return { ...sample, nonces: witnesses.map((value) => secret(value)) };
}

async function withReply(
  values: CastValues,
  client: Client,
  { reply }: SampleBallot,
  options?: EvaluateOptions,
): Promise<CastValues> {
  if (!reply) return values;
  return { ...values, reply: await client.evaluate(reply(values.witnesses), options) };
}

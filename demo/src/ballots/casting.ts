// The two ways to cast a sample ballot. Each does what it can before the vote, and gives the rest.

import { type Client, type EvaluateOptions, type Hooks, later, secret } from 'twinexp';
import type { SampleBallot } from './election';

/** What the voter waits for. It gives the values of the ballot, and of any reply. */
export type Cast = (hooks?: Hooks) => Promise<unknown[]>;

export async function drafted(
  client: Client,
  ballot: SampleBallot,
  options: EvaluateOptions = {},
): Promise<Cast> {
  const pairs = ballot.vote.map((value) => [later(), value] as const);
  const draft = await client.draft(ballot.formulas(pairs.map(([handle]) => handle)), options);
  return async (hooks) => [
    await draft.complete(pairs, hooks),
    ...(ballot.reply ? [await client.evaluate(ballot.reply, { ...options, ...hooks })] : []),
  ];
}

/** With no draft, only the masks and the connections are ready. */
export async function prepared(client: Client, ballot: SampleBallot): Promise<Cast> {
  await client.prepare({ masks: ballot.masks });
  return async (hooks) => [
    await client.evaluate(ballot.formulas(ballot.vote.map((value) => secret(value))), hooks),
    ...(ballot.reply ? [await client.evaluate(ballot.reply, hooks)] : []),
  ];
}

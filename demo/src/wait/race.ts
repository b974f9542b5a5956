// Times one voter's ballot three ways. Each starts from a new engine, as on a page that has just
// opened, and drafts the ballot before the vote. Nothing is rehearsed.

import { type Client, createLocal, type Group, type Hooks } from 'twinexp';
import { Mismatch } from '../failure';
import { WAYS } from '../protocol';
import type { Task } from '../task';
import { type Cost, metered } from '../timing';

/** Drafts a ballot, and gives what is left to do after the vote. The result must not vary. */
export type Voter<T> = (engine: Client, hooks: Hooks) => Promise<(hooks: Hooks) => Promise<T>>;

/** The work before the vote, which runs while the voter reads, and the wait after it. */
export interface Side {
  before: Cost;
  after: Cost;
}

export type Race = Record<'bigint' | 'local' | 'outsourced', Side>;

export interface Waits {
  races: Race[];
  /** The run of a client that chose its own way. */
  chosen?: Side;
}

/** Throws unless all three ways give the same ballot. */
export async function race<T>(
  voter: Voter<T>,
  client: Client,
  group: Group,
  { signal, report }: Task,
): Promise<{ ballot: T; times: Race }> {
  report(`${WAYS.outsourced}…`, 0);
  const outsourced = await vote(voter, client, signal);
  report(`${WAYS.local}…`, 0.15);
  const local = await vote(voter, createLocal({ group }), signal);
  report(`${WAYS.bigint}…`, 0.35);
  const bigint = await vote(voter, createLocal({ group, arithmetic: 'bigint' }), signal);

  if (serialize(local.ballot) !== serialize(bigint.ballot)) {
    throw new Error("The kernel's ballot differs from BigInt's. This is a bug: please report it.");
  }
  requireEqual(outsourced.ballot, local.ballot);
  const times = { bigint: bigint.side, local: local.side, outsourced: outsourced.side };
  return { ballot: local.ballot, times };
}

export async function vote<T>(
  voter: Voter<T>,
  engine: Client,
  signal: AbortSignal,
): Promise<{ ballot: T; side: Side }> {
  const before = await metered((hooks) => voter(engine, { ...hooks, signal }));
  const after = await metered((hooks) => before.value({ ...hooks, signal }));
  return { ballot: after.value, side: { before: before.cost, after: after.cost } };
}

export function requireEqual<T>(outsourced: T, local: T): void {
  if (serialize(outsourced) !== serialize(local)) {
    throw new Mismatch('From the same randomness, the ballots differ.');
  }
}

function serialize(ballot: unknown): string {
  return JSON.stringify(ballot, (_, value) => (typeof value === 'bigint' ? `${value}` : value));
}

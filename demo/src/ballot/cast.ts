// Encrypts one ballot all three ways, verifies it, and records what the servers were sent.

import { type Check, createLocal, type Intercept, type SentRequest } from 'twinexp';
import { connect, type NamedServer, type Servers, serverAt } from '../servers/servers';
import type { ServerSetting } from '../settings/names';
import type { Job } from '../task';
import { abbreviate } from '../ui/format';
import { type Race, race, type Voter } from '../wait/race';
import { draftBallot, noncesFor, type Vote } from './prover';
import { repeating, sampleElection } from './sample';
import type { Ballot } from './types';
import { verifyBallot } from './verifier';

export interface CastOrder {
  servers: Servers;
  check: Check;
  votes: Vote[];
}

interface Logged {
  server: ServerSetting;
  stage: 'before' | 'after';
  /** As in `POST /api/v1/evaluate`. */
  line: string;
  bytesSent: number;
}

export interface Cast {
  ballot: Ballot;
  times: Race;
  /** Server by server, since the order between servers is left to chance. */
  requests: Logged[];
  /** All that the requests held: the bases, by name, and how many shares of exponents. */
  seen: { bases: Set<string>; shares: number };
}

export async function castBallot({ servers, check, votes }: CastOrder, job: Job<Cast>) {
  const election = sampleElection();
  const names = new Map([
    [election.g, 'the generator g'],
    [election.publicKey, "the election's public key"],
  ]);
  const seen = { bases: new Set<string>(), shares: 0 };
  const intercept: Intercept = ({ bases, exponents }, send) => {
    for (const base of bases) seen.bases.add(names.get(base) ?? abbreviate(base));
    seen.shares += exponents.length;
    return send();
  };
  const requests: Logged[] = [];
  let stage: Logged['stage'] = 'before';
  function onRequest(request: SentRequest) {
    job.guards.onRequest(request);
    const { method, url, bytesSent } = request;
    const { field } = serverAt(servers, url) as NamedServer;
    requests.push({ server: field, stage, line: `${method} ${new URL(url).pathname}`, bytesSent });
  }

  // The first way draws the nonces and the others repeat them, so that the ballots can be compared.
  let nonces = noncesFor(votes.length);
  const voter: Voter<Ballot> = async (engine, options) => {
    const cast = await draftBallot(engine, election, nonces, { ...options, check });
    stage = 'after';
    return async (hooks) => {
      const { ballot, witnesses } = await cast(votes, hooks);
      nonces = repeating(witnesses);
      return ballot;
    };
  };
  const client = connect(servers, { group: election, ...job.guards, onRequest, intercept });
  const report = (activity: string, share: number) => job.report(activity, 0.8 * share);
  const { ballot, times } = await race(voter, client, election, { ...job, report });

  job.report('Verifying the proofs…', 0.8);
  if (!(await verifyBallot(createLocal({ group: election }), election, ballot))) {
    throw new Error('A proof of the ballot does not hold.');
  }
  requests.sort((first, second) => first.server.localeCompare(second.server));
  job.publish({ ballot, times, requests, seen });
}

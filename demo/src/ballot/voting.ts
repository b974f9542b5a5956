// The life cycle of a voting page, with no markup in it. Copy it together with prover.ts.
//
//   choosing ⇄ reviewing → sealing → verifying → sealed
//
// The ballot is drafted as soon as it opens, and each tick is anticipated, so that little is left to
// do when the voter seals. The choice and the nonces are never stored: a reload starts afresh.

import {
  type Client,
  type ClientOptions,
  createClient,
  createLocal,
  type Statistics,
  type TwinexpError,
} from 'twinexp';
import { type BallotDraft, draftBallot, noncesFor, type Vote } from './prover';
import type { Ballot, Election } from './types';
import { verifyBallot } from './verifier';

/** After this long without the servers' answers, the page computes the ballot itself. */
const DEADLINE_MS = 10_000;

export type Stage =
  | { name: 'choosing' | 'reviewing' | 'sealing' | 'verifying' }
  | { name: 'sealed'; ballot: Ballot }
  | { name: 'failed'; error: unknown };

export interface VotingOptions {
  election: Election;
  /** How many options the ballot has. */
  options: number;
  connection: Pick<ClientOptions, 'servers' | 'shares' | 'allowInsecureHttp' | 'onRequest'>;
  onStage(stage: Stage): void;
  onComputed(part: 'draft' | 'seal', statistics: Statistics): void;
  /** The voter need not know, but the election's operators should. */
  onServerFault(error: TwinexpError): void;
}

/** A step that does not fit the present stage does nothing, so a double click is harmless. */
export class Voting {
  readonly #setup: VotingOptions;
  /** One for all ballots, so that it remembers which servers have failed it. */
  readonly #client: Client;
  #stage: Stage['name'] = 'choosing';
  #votes: Vote[] = [];
  #draft: Promise<BallotDraft> | undefined;
  #lifetime = new AbortController();

  constructor(setup: VotingOptions) {
    this.#setup = setup;
    // With both `fallback` and `onServerFault`, no outage and no lie can stop the vote.
    this.#client = createClient({
      ...setup.connection,
      group: setup.election,
      deadlineMs: DEADLINE_MS,
      fallback: 'local',
      onServerFault: setup.onServerFault,
    });
  }

  /** Starts a blank ballot. A draft works once, so each ballot gets its own, with new nonces. */
  open(): void {
    const { election, options, onComputed } = this.#setup;
    this.close();
    this.#lifetime = new AbortController();
    this.#enter({ name: 'choosing' });
    this.#draft = draftBallot(this.#client, election, noncesFor(options), {
      signal: this.#lifetime.signal,
      onStatistics: (statistics) => onComputed('draft', statistics),
    });
    // Without this first guess, the time of the seal would show which options were never ticked.
    this.tick(Array(options).fill(0));
  }

  /** Takes all of the present choice. It never leaves the device. */
  tick(votes: Vote[]): void {
    if (this.#stage !== 'choosing') return;
    this.#votes = votes;
    const { signal } = this.#lifetime;
    this.#draft
      ?.then((draft) => draft.anticipate(votes))
      .catch((error) => signal.aborted || this.#enter({ name: 'failed', error }));
  }

  review(): void {
    const chosen = this.#votes.filter((vote) => vote === 1).length;
    if (this.#stage === 'choosing' && chosen === this.#setup.election.limit) {
      this.#enter({ name: 'reviewing' });
    }
  }

  goBack(): void {
    if (this.#stage === 'reviewing') this.#enter({ name: 'choosing' });
  }

  /** A voter who is quicker than the draft waits for it here. */
  async seal(): Promise<void> {
    if (this.#stage !== 'reviewing' || !this.#draft) return;
    const { election, onComputed } = this.#setup;
    const { signal } = this.#lifetime;
    const votes = this.#votes;
    this.#votes = [];
    this.#enter({ name: 'sealing' });
    try {
      const draft = await this.#draft;
      const ballot = await draft.seal(votes, {
        signal,
        onStatistics: (statistics) => onComputed('seal', statistics),
      });
      signal.throwIfAborted();
      this.#enter({ name: 'verifying' });
      // In the page, since a server that saw the ciphertexts could link them to this voter.
      const holds = await verifyBallot(createLocal({ group: election }), election, ballot);
      signal.throwIfAborted();
      if (!holds) throw new Error('A proof of the ballot does not hold.');
      this.#enter({ name: 'sealed', ballot });
    } catch (error) {
      if (!signal.aborted) this.#enter({ name: 'failed', error });
    }
  }

  /** Gives up the ballot that is under way, and cancels its requests. */
  close(): void {
    this.#lifetime.abort();
    this.#draft = undefined;
    this.#votes = [];
  }

  #enter(stage: Stage): void {
    this.#stage = stage.name;
    this.#setup.onStage(stage);
  }
}

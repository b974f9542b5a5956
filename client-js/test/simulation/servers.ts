// A server in memory. It is honest, but for the episodes that the history has planned for it.

import type { Limits, Server } from '../../src/index.js';
import { resultsOf, type WireJob, writeAnswer, writeDescription } from '../support/wire-format.js';
import type { ServerPlan } from './history.js';
import {
  type MisbehaviourName,
  misbehaviours,
  type Reply,
  refusal,
  type Target,
} from './misbehaviours.js';
import type { Exchange } from './recording.js';
import type { World } from './world.js';

export class SimulatedServer {
  readonly name: string;
  readonly url: string;
  readonly operator: string;
  readonly plan: ServerPlan;
  limits: Partial<Limits> = {};
  private readonly world: World;
  /** For each episode, how many requests it could have struck. */
  private readonly occasions: number[];
  private borrowedNames = 0;

  constructor(plan: ServerPlan, world: World) {
    this.name = plan.name;
    this.url = `https://${plan.name}.example`;
    this.operator = plan.operator;
    this.plan = plan;
    this.world = world;
    this.occasions = plan.episodes.map(() => 0);
  }

  /** How the page lists it. */
  get option(): Server {
    const needsFunction = this.plan.episodes.some(
      ({ misbehaviour }) =>
        misbehaviour === 'wants a fresh token' || misbehaviours[misbehaviour].strikes === 'headers',
    );
    return needsFunction ? { url: this.url, headers: this.headers } : this.url;
  }

  replyTo(exchange: Exchange, headers: Record<string, string>): Reply {
    const { job } = exchange;
    const name = this.dueMisbehaviour(
      !job ? 'description' : exchange.terms.length ? 'work' : 'greeting',
    );
    const honestReply = () => this.honestReply(job);
    if (!name) return honestReply();
    this.world.noteTrouble(this, name, exchange);
    return misbehaviours[name].reply({
      job,
      hasFreshToken: Object.values(headers).includes('Bearer fresh'),
      dice: this.world.dice,
      server: this,
      borrowName: () => this.borrowName(),
      honestReply,
    });
  }

  private readonly headers = async ({ refused }: { refused: boolean }) => {
    const name = this.dueMisbehaviour('headers');
    if (name) this.world.noteTrouble(this, name);
    if (name === 'has headers that throw') throw new Error('There is no token.');
    if (name === 'has headers that never come') await new Promise(() => {});
    return { authorization: refused ? 'Bearer fresh' : 'Bearer stale' };
  };

  private honestReply(job: WireJob | undefined): Reply {
    if (!job) return { status: 200, body: writeDescription(this.operator, this.limits) };
    if (job.outputs.flat().length > (this.limits.items ?? Infinity)) return refusal(413);
    return { status: 200, body: writeAnswer(job, resultsOf(job)) };
  }

  private borrowName(): string {
    const others = this.world.servers.filter((server) => server !== this);
    return others[this.borrowedNames++ % others.length]?.operator ?? 'Z';
  }

  private dueMisbehaviour(target: Target): MisbehaviourName | undefined {
    return this.plan.episodes.find((episode, index) => {
      const { strikes } = misbehaviours[episode.misbehaviour];
      const isTarget = strikes ? strikes === target : episode.targets.includes(target);
      if (!isTarget || !this.world.isWithin(episode)) return false;
      const struck = this.occasions[index]++ - episode.passes;
      return struck >= 0 && struck < episode.times;
    })?.misbehaviour;
  }
}

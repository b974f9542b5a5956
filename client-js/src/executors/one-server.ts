// The local engine, with one server's help where that pays. Nothing that is sent depends on a secret.

import { type Help, planHelped } from '../checks/helped-round.js';
import { invalidInput } from '../core/errors.js';
import { bitLength } from '../core/integers.js';
import {
  boundOver,
  formulasOf,
  isExposed,
  type Job,
  someTerm,
  type Term,
  termsBy,
} from '../core/job.js';
import { secureRandom } from '../core/random.js';
import type { Steps } from '../core/steps.js';
import type { Structure } from '../groups/validation.js';
import { correctEarly, type Phases } from '../protocols/ahead.js';
import { computeMasks, exposedBases, type MaskGroup, maskGroupOf } from '../protocols/masks.js';
import { locally, type Planner } from '../protocols/plan.js';
import { digitsFor } from '../protocols/tables.js';
import { canCarry } from '../transport/routes.js';
import type { Call } from './call.js';
import { standInForLate, standInMasks, type Way } from './costs.js';
import type { Ahead, Demand, Executor, Wishes } from './executor.js';
import { computeHere } from './here.js';
import { type MakeMasks, MaskStore } from './mask-store.js';
import type { Servers } from './servers.js';

/** Roughly the part of a call that getting its tables takes. */
const TABLES_FRACTION = 0.25;
/** A base with so many terms is cheaper from a local table than with any help. */
const MANY_TERMS = 8;

export class OneServer implements Executor {
  private readonly servers: Servers;
  private readonly group: Structure;
  private readonly maskGroup: MaskGroup | undefined;
  private readonly store = new MaskStore();

  constructor(servers: Servers, group: Structure) {
    this.servers = servers;
    this.group = group;
    this.maskGroup = maskGroupOf(group);
  }

  /** A secret base is never refused: where it cannot be sent, it stays here. */
  admit({ check, secret }: Demand): void {
    if (check !== 'verify' && check !== 'none') {
      throw invalidInput(
        "With one server, check must be 'verify' or 'none'. For challenges, list a second server.",
      );
    }
    const needsVerification = secret === 'exponent' || (secret === 'none' && check === 'verify');
    if (needsVerification && !this.group.verifiable) {
      const remedy = secret === 'none' ? ", or pass check: 'none'" : ' and use challenges';
      throw invalidInput(
        'With one server this call needs verification, which is not available in this group, ' +
          `since p-1 may have small factors. List a second server${remedy}, or use createLocal.`,
      );
    }
  }

  /** It reads the server's description only if its help would pay. An older one lacks a route. */
  async run(job: Job, wishes: Wishes, call: Call): Promise<bigint[]> {
    const { servers } = this;
    const { help } =
      (await servers.quickestNow(() => this.waysFor(job, wishes), job.products, call)) ?? {};
    if (!help || !canCarry(help.job, (await servers.offers(call))[0]))
      return computeHere(job, call);
    const masks = await this.store.take(
      exposedBases(help.job.products).length,
      this.masksFor(call),
    );
    const until = help.digits ? TABLES_FRACTION : 1;
    return servers.round((tools) => planHelped(help, masks, tools), help.isVerified, call, until);
  }

  async draft(phases: Phases, wishes: Wishes, call: Call): Promise<Ahead> {
    const { servers } = this;
    const group = this.maskGroupFor(wishes);
    const late = await call.run('blindingMs', standInForLate(phases.late, group, call.calculator));
    const isHidden = exposedBases(late.products).length === 0;
    const willSend =
      isHidden && (await servers.quickest(() => this.waysFor(late, wishes), phases.late, call));
    const count = willSend ? exposedBases(phases.late).length : 0;
    const masks =
      group && count > 0
        ? { group, masks: await this.store.take(count, this.masksFor(call)) }
        : undefined;
    const early = masks ? await call.run('blindingMs', correctEarly(phases, masks)) : phases.early;
    const results = await this.run(formulasOf(early), wishes, call);
    if (willSend) await servers.greetUnlessAsked(call);
    return { results, masks };
  }

  async prepare(masks: number, call: Call): Promise<void> {
    await this.servers.greet(call);
    if (this.maskGroup) await this.store.topUp(masks, this.masksFor(call), call.signal);
  }

  /** The one server must have no hand in a mask, since it sees the masked base. */
  private masksFor(call: Call): MakeMasks {
    const tools = { calculator: call.calculator, random: secureRandom() };
    return (count) =>
      call.run('blindingMs', computeMasks(count, this.maskGroup as MaskGroup, tools));
  }

  private maskGroupFor({ baseInSubgroup }: Wishes): MaskGroup | undefined {
    return this.maskGroup?.hidesAnyBase || baseInSubgroup ? this.maskGroup : undefined;
  }

  /** Help with the bases that may be seen as they are, and with the secret ones too. */
  private *waysFor(job: Job, wishes: Wishes): Steps<(Way & { help: Help })[]> {
    const all = job.products.flat();
    const open = all.filter(({ base }) => !isExposed(base));
    const group = open.length < all.length ? this.maskGroupFor(wishes) : undefined;
    const helps = [yield* this.helpWith(open, job, wishes)];
    if (group) helps.push(yield* this.helpWith(all, job, wishes, group));
    return helps.flatMap((help) => {
      if (!help) return [];
      const needed = exposedBases(help.job.products).length;
      const missing = needed - this.store.size;
      const planners: Planner<unknown>[] = [
        (tools) => planHelped(help, standInMasks(needed), tools),
      ];
      if (group && missing > 0) {
        planners.push(function* (tools) {
          yield;
          return locally(computeMasks(missing, group, tools));
        });
      }
      return { help, planners };
    });
  }

  private *helpWith(
    candidates: readonly Term[],
    job: Job,
    { check }: Wishes,
    maskGroup?: MaskGroup,
  ): Steps<Help | undefined> {
    const { products } = job;
    const needsTables = someTerm(products, ({ exponent }) => exponent.secret);
    const isVerified = needsTables || check === 'verify';
    const terms = needsTables ? yield* termsForTables(candidates) : candidates;
    if (terms.length === 0 || (isVerified && !this.group.verifiable)) return undefined;
    const helped = new Set(terms);
    const sent = products.map((own) => own.filter((term) => helped.has(term)));
    return {
      job: needsTables ? formulasOf(sent) : { ...job, products: sent },
      rest: products.map((own) => own.filter((term) => !helped.has(term))),
      digits: needsTables
        ? digitsFor(Math.min(boundOver(terms), bitLength(this.group.p)))
        : undefined,
      isVerified,
      maskGroup,
    };
  }
}

/** One cut serves the whole call, so exponents that are far shorter than the longest stay here. */
function* termsForTables(terms: readonly Term[]): Steps<Term[]> {
  const rare = (yield* termsBy('base', terms))
    .filter((own) => own.length < MANY_TERMS && !own[0].base.fixed)
    .flat();
  const longest = boundOver(rare);
  return rare.filter(({ exponent }) => 2 * exponent.bits > longest);
}

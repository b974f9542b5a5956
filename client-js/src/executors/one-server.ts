// The local engine, with one server's help where that pays. Nothing that is sent depends on a secret.

import { type Help, planHelped } from '../checks/helped-round.js';
import { invalidInput } from '../core/errors.js';
import { bitLength, bytesFor } from '../core/integers.js';
import { boundOver, formulasOf, type Job, someTerm, type Term, termsBy } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import type { Structure } from '../groups/validation.js';
import { greet } from '../transport/greeting.js';
import { roundMs } from '../transport/pace.js';
import { describe, type Link } from '../transport/round.js';
import { canCarry } from '../transport/routes.js';
import type { Call } from './call.js';
import { forecast, powerMs } from './costs.js';
import type { Demand, Executor, Wishes } from './executor.js';
import { computeHere } from './here.js';
import { runRound } from './rounds.js';

/** Roughly the part of a call that getting its tables takes. */
const TABLES_FRACTION = 0.25;
/** A base with so many terms is cheaper from a local table than with any help. */
const MANY_TERMS = 8;
/** Checking a table's entry costs about as much as a power of so many bits. */
const ENTRY_BITS = 24;
const MOST_DIGITS = 24;

export class OneServer implements Executor {
  private readonly link: Link;
  private readonly group: Structure;

  constructor(link: Link, group: Structure) {
    this.link = link;
    this.group = group;
  }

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

  /** It reads the server's description only if its help would pay. An older one has no tables. */
  async run(job: Job, wishes: Wishes, call: Call): Promise<bigint[]> {
    const help = await call.run('blindingMs', this.helpThatPays(job, wishes, call));
    if (!help || !canCarry(help.job, (await describe(this.link, call))[0])) {
      return computeHere(job, call);
    }
    const until = help.digits ? TABLES_FRACTION : 1;
    return runRound((tools) => planHelped(help, [], tools), this.link, call, until);
  }

  prepare(_masks: number, call: Call): Promise<void> {
    return greet(this.link, call);
  }

  private *helpThatPays(job: Job, wishes: Wishes, call: Call): Steps<Help | undefined> {
    const { calculator } = call;
    const { endpoints } = this.link;
    const localMs = yield* calculator.estimate(job.products);
    if (localMs <= roundMs({ numbers: 0, bytes: 0, powers: 0 }, endpoints)) return undefined;
    const help = yield* this.helpFor(job, wishes, call);
    if (!help) return undefined;
    const outsourcedMs = yield* forecast(
      (tools) => planHelped(help, [], tools),
      endpoints,
      calculator,
    );
    call.statistics.forecast = { localMs, outsourcedMs };
    return outsourcedMs < localMs ? help : undefined;
  }

  private *helpFor(job: Job, { check }: Wishes, call: Call): Steps<Help | undefined> {
    const { products } = job;
    const needsTables = someTerm(products, ({ exponent }) => exponent.secret);
    const visible = products.flat().filter(({ base }) => !base.secret);
    const terms = needsTables ? yield* termsForTables(visible) : visible;
    if (terms.length === 0) return undefined;
    const helped = new Set(terms);
    const sent = products.map((own) => own.filter((term) => helped.has(term)));
    return {
      job: needsTables ? formulasOf(sent) : { ...job, products: sent },
      rest: products.map((own) => own.filter((term) => !helped.has(term))),
      digits: needsTables ? yield* this.digitsFor(boundOver(terms), call) : undefined,
      isVerified: check === 'verify',
      maskGroup: undefined,
    };
  }

  /** d digits leave bits/d squarings to do, and cost d entries. The sum is least where both are equal. */
  private *digitsFor(bound: number, { calculator }: Call) {
    const modulusBits = bitLength(this.group.p);
    const bits = Math.min(bound, modulusBits);
    const linkMs = (bytes: number) =>
      roundMs({ numbers: 0, bytes, powers: 0 }, this.link.endpoints);
    const entryMs =
      (yield* powerMs(ENTRY_BITS, calculator)) + linkMs(bytesFor(modulusBits)) - linkMs(0);
    const best = Math.sqrt((yield* powerMs(bits, calculator)) / entryMs);
    const count = Math.min(Math.max(Math.round(best), 2), MOST_DIGITS);
    return { count, bits: Math.ceil(bits / count) };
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

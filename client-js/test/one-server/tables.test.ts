// The protocols for one server, with no network and no cost model in the way.

import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { planHelped } from '../../src/checks/helped-round.js';
import { planTables } from '../../src/checks/tables.js';
import { type Job, visibleBase } from '../../src/core/job.js';
import { type Random, secureRandom } from '../../src/core/random.js';
import { runAtOnce } from '../../src/core/steps.js';
import { structureOf } from '../../src/groups/validation.js';
import type { Secret } from '../../src/index.js';
import { exposedBases, maskGroupOf } from '../../src/protocols/masks.js';
import type { Digits } from '../../src/protocols/tables.js';
import { anyBase, anyExponent } from '../support/combinations.js';
import { expectAlike } from '../support/enumeration.js';
import { safeGroup, twoPrimeGroup } from '../support/groups.js';
import { bits, power, range, routes } from '../support/oracle.js';
import { answer, listJob, masksFor, outcomeOf, toolsFor, viewOf } from '../support/plans.js';
import { distribution } from '../support/randomness.js';

/** The server helps with all of the job. Without `digits` it sees the exponents. */
function plannerFor(job: Job, p: bigint, digits: Digits | undefined, weights?: bigint) {
  const count = exposedBases(job.products).length;
  const maskGroup = count > 0 ? maskGroupOf(runAtOnce(structureOf({ p }))) : undefined;
  const help = { sent: job, kept: job.products.map(() => []), digits, isVerified: true, maskGroup };
  return (random: Random) => {
    const tools = toolsFor(p, random, weights);
    return runAtOnce(
      planHelped(help, maskGroup ? masksFor(count, maskGroup, p, tools.random) : [], tools),
    );
  };
}

describe.each([safeGroup, twoPrimeGroup])("the oracle's results, in group %#", (group) => {
  const { p } = group;
  // 2, 3 and 12 digits divide 24 and 240 bits, 7 divides neither, and 500 bits are more than p has.
  const shapes = [1, 24, 240, 255, 500].flatMap((length) =>
    [2, 3, 7, 12].map((count) => ({ length, count })),
  );
  test.each(shapes)('$length bits in $count digits', ({ length, count }) => {
    const digits = { count, bits: Math.ceil(Math.min(length, bits(p)) / count) };
    const most = (1n << BigInt(length)) - 1n;
    const term = fc.tuple(anyBase(group), anyExponent(group, length));
    const terms = fc.array(term, { minLength: 1, maxLength: 3 });
    const property = fc.property(fc.constantFrom(...routes), terms, (route, pairs) => {
      const [bases, exponents] = [pairs.map(([x]) => x), pairs.map(([, y]) => y)];
      const job = listJob(
        route,
        p,
        group === safeGroup && count % 2 ? 'both' : 'exponent',
        bases,
        exponents,
        length,
      );
      expect(outcomeOf(() => answer(plannerFor(job, p, digits)(secureRandom()), p), job, p)).toBe(
        'right',
      );
    });
    const outside = [-most, most, -1n, 0n].map((y): [bigint, bigint] => [p - group.g, y]);
    fc.assert(property, { seed: length + count, numRuns: 6, examples: [['batch', outside]] });
  });
});

describe('modulo 11, with weights of 2 bits', () => {
  const p = 11n;
  const digitsFor = (secret: Secret) =>
    secret === 'exponent' || secret === 'both' ? { count: 2, bits: 2 } : undefined;
  function outcomes(secret: Secret, bases: bigint[], exponents: bigint[], errors: bigint[]) {
    const job = listJob('batch', p, secret, bases, exponents);
    const planner = plannerFor(job, p, digitsFor(secret), 4n);
    return distribution((random) =>
      outcomeOf(() => answer(planner(random), p, () => errors), job, p),
    );
  }
  const units = range(10, 1);
  const isSign = (error: bigint) => error === 1n || error === 10n;

  test('every bent table passes one time in four at most, whatever the secret is', () => {
    let worst = 0;
    // N is left alone, or negated, or bent to fit the bent T_d.
    const ends = units.flatMap((b) => [1n, 10n, power(b, -2n, p)].map((c) => [b, c]));
    for (const errors of units.flatMap((a) => ends.map((end) => [a, ...end]))) {
      const [failures, ...others] = [0n, 6n, -15n].map(
        (y) => outcomes('exponent', [7n], [y], errors).get('caught') ?? 0,
      );
      expect(others).toEqual([failures, failures]);
      const isHarmless = isSign(errors[0]) && isSign(errors[1]) && errors[2] === 1n;
      if (isHarmless) expect(failures).toBe(0);
      else worst = Math.max(worst, 1 - failures);
    }
    expect(worst).toBe(1 / 4);
  });

  test('the signs of the roots change no result', () => {
    for (const y of range(31, -15)) {
      expect([...outcomes('exponent', [7n], [y], [10n, 10n, 1n]).keys()]).toEqual(['right']);
    }
  });

  test("errors in two bases' tables do not cancel", () => {
    // Each table is consistent from T_1 on, and the errors of the second are the first's inverses.
    const errors = [2n, 6n].flatMap((e) => [e, power(e, 4n, p), power(e, -8n, p)]);
    expect(outcomes('exponent', [7n, 3n], [6n, 5n], errors).get('caught')).toBe(3 / 4);
  });

  test('a wrong public power passes one time in four at most', () => {
    const rates = units.flatMap((a) =>
      units.map((b) => outcomes('none', [7n, 3n], [-7n, 10n], [a, b]).get('wrong') ?? 0),
    );
    expect(Math.max(...rates)).toBe(1 / 4);
  });

  describe.each(['base', 'both'] as const)('with secret %s', (secret) => {
    test("the server's view is the same for all bases", () => {
      expectAlike(
        units.map((x) => {
          const job = listJob('batch', p, secret, [x, x], [7n, secret === 'both' ? x : 2n]);
          const planner = plannerFor(job, p, digitsFor(secret), 1n);
          return [distribution((random) => viewOf(planner(random), [0]))];
        }),
      );
    });

    test('a lie passes one time in four at most, and is caught as often for every base', () => {
      for (const error of range(8, 2)) {
        const errors = [error, power(error, 4n, p), power(error, -8n, p)];
        for (const x of [1n, 7n, 10n])
          expect(outcomes(secret, [x], [7n], errors).get('caught')).toBeCloseTo(3 / 4, 9);
      }
    });
  });
});

test('the weights of a table are drawn once the answer is in', () => {
  const { p } = safeGroup;
  const below = vi.fn(secureRandom().below);
  const plan = runAtOnce(
    planTables([3n, 5n].map(visibleBase), { count: 3, bits: 8 }, toolsFor(p, { below })),
  );
  expect(below).not.toHaveBeenCalled();
  answer(plan, p);
  expect(below.mock.calls).toEqual(new Array(6).fill([1n << 64n]));
});

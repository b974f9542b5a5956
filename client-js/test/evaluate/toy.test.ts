// In toy groups, over all of a call's randomness: what one server sees, and how often its lie passes.

import { describe, expect, test } from 'vitest';
import { formulasOf, withoutEmpty } from '../../src/core/job.js';
import { secureRandom } from '../../src/core/random.js';
import { runAtOnce } from '../../src/core/steps.js';
import { flatten } from '../../src/formulas/flatten.js';
import { Operands } from '../../src/formulas/operands.js';
import { readTree } from '../../src/formulas/tree.js';
import { type Check, secret, type Tree, visible } from '../../src/index.js';
import { expectAlike } from '../support/enumeration.js';
import { answer, outcomeOf, sharedPlanner, toolsFor, viewOf } from '../support/plans.js';
import { distribution } from '../support/randomness.js';

function jobOf(tree: Tree, p: bigint) {
  const { calculator } = toolsFor(p, secureRandom());
  const { nodes, pathOf } = readTree(tree).leaves;
  const flat = flatten(nodes, new Operands({ group: { p }, defaultBits: 3, pathOf }), calculator);
  return withoutEmpty(formulasOf(runAtOnce(flat).powers)).job;
}

describe("each server's view is the same for all secrets of one shape", () => {
  const safe = { p: 7n, q: 3n, g: 2n };
  const subgroup = { p: 13n, q: 3n, g: 3n };
  const shapes = {
    'a ballot': (x: bigint, y: bigint, { g }: typeof safe) => {
      const phi = visible(g).pow(y).times(secret(x));
      return [phi, phi.pow(x % 7n)];
    },
    'a secret base': (x: bigint, y: bigint) => secret(x).pow(y),
    'visible exponents beside a secret base': (x: bigint) => [
      secret(x)
        .pow(visible(2n))
        .over(visible(3n).pow(visible(1n))),
    ],
    'a shared exponent': (x: bigint, y: bigint, { g }: typeof safe) => {
      const r = secret(y);
      return [
        visible(g).pow(r),
        visible(5n)
          .pow(r)
          .pow(x % 7n),
      ];
    },
  };

  test.each([
    { shape: 'a ballot', group: safe, check: 'none' },
    { shape: 'a ballot', group: subgroup, check: 'none' },
    { shape: 'a secret base', group: safe, check: 'verify' },
    { shape: 'a secret base', group: subgroup, check: { challenges: 1 } },
    { shape: 'visible exponents beside a secret base', group: safe, check: 'none' },
    { shape: 'a shared exponent', group: safe, check: 'verify' },
    { shape: 'a shared exponent', group: safe, check: { challenges: 1 } },
  ] as const)('$shape modulo $group.p, check $check', ({ shape, group, check }) => {
    // Modulo 7 the base 6 is outside the subgroup, which only a safe prime allows.
    const bases = group === safe ? [1n, 2n, 6n] : [1n, 3n, 9n];
    expectAlike(
      bases.map((x, i) => {
        const plan = sharedPlanner(
          jobOf(shapes[shape](x, [0n, 1n, -7n][i], group), group.p),
          group,
          check,
        );
        return [0, 1].map((server) => distribution((random) => viewOf(plan(random), [server])));
      }),
    );
  });
});

describe('a wrong result passes', () => {
  // The squares modulo 11 have order 5, which allows weights of 2 bits.
  const group = { p: 11n };
  const y = secret(7n);
  const tree = [visible(2n).pow(y), visible(2n).pow(y)];

  /** The first server multiplies the results of its first request by these factors. */
  function passRate(check: Check, factors: bigint[]) {
    const job = jobOf(tree, group.p);
    const planner = sharedPlanner(job, group, check, { weights: 4n });
    const outcomes = distribution((random) => {
      const plan = planner(random);
      return outcomeOf(
        () => answer(plan, 11n, (each) => (each === plan.questions[0] ? factors : [])),
        job,
        11n,
      );
    });
    return outcomes.get('wrong') ?? 0;
  }

  test('verification at most once in as many times as there are weights', () => {
    // 3 has order 5, 4 is its inverse, 10 is a sign, and 2 generates everything.
    const lies = [
      [3n, 1n, 1n],
      [1n, 3n, 9n],
      [3n, 4n, 1n],
      [3n, 3n, 5n],
      [2n, 10n, 4n],
      [10n, 1n, 1n],
      [1n, 1n, 3n],
    ];
    const rates = lies.map((factors) => passRate('verify', factors));
    expect(Math.max(...rates)).toBeCloseTo(1 / 4, 9);
    expect(rates.slice(-2)).toEqual([0, 0]);
  });

  test.each([1, 2])('%i challenges exactly once in c+1 times', (challenges) => {
    expect(passRate({ challenges }, [1n, 3n])).toBeCloseTo(1 / (challenges + 1), 9);
  });
});

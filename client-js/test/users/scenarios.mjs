// What a program does in each runtime. A scenario gives a report for the test to judge.

import { createClient, createLocal, groups } from 'twinexp';

const group = groups.modp1024;

/** The call's first result or its error, and the arithmetic that it ended on. */
async function outcomeOf(call) {
  let arithmetic;
  const onStatistics = (statistics) => ({ arithmetic } = statistics);
  try {
    const results = await call(onStatistics);
    return { results: results.map(String), arithmetic };
  } catch ({ code, message, server }) {
    return { code, message, server };
  }
}

export const scenarios = {
  outsource: (options) =>
    outcomeOf(async (onStatistics) => {
      const client = createClient({ group, ...options });
      await client.prepare({ masks: 1 });
      return client.batchExp([3n, 2n], [5n, 10n], { secret: 'both', onStatistics });
    }),

  /** It takes several slices. Each result is 1. */
  local: ({ arithmetic, count = 40 }) =>
    outcomeOf((onStatistics) => {
      const [bases, exponents] = [group.g, group.q].map((value) => Array(count).fill(value));
      const options = { secret: 'both', onStatistics };
      return createLocal({ group, arithmetic }).batchExp(bases, exponents, options);
    }),

  /** The tenth tick of a timer aborts a call of some hundred slices, if the timer gets to run. */
  async timers() {
    const controller = new AbortController();
    let ticks = 0;
    const timer = setInterval(() => ++ticks === 10 && controller.abort('the timer'), 10);
    const [bases, exponents] = [group.g, group.q].map((value) => Array(2000).fill(value));
    return createLocal({ group })
      .batchExp(bases, exponents, { secret: 'both', signal: controller.signal })
      .then(
        () => `finished after ${ticks} ticks`,
        (reason) => `aborted by ${reason}`,
      )
      .finally(() => clearInterval(timer));
  },

  /** The exponents are the first 2,000 multiples of q >> 11. */
  manyPowers: ({ arithmetic }) =>
    outcomeOf((onStatistics) => {
      const { g, q } = groups.electionGuard2;
      const exponents = Array.from({ length: 2000 }, (_, index) => BigInt(index + 1) * (q >> 11n));
      const local = createLocal({ group: groups.electionGuard2, arithmetic });
      return local.fixedBaseExp(g, exponents, { secret: 'none', onStatistics });
    }),
};

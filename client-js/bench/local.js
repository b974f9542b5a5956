// `createLocal` on each arithmetic. Every call has a new client, so no comb is kept.

import { randomBelow } from '../src/core/random.js';
import { groups } from '../src/groups/named.js';
import { figure, medians, ofBits, times } from './timing.js';

/** The modulus's bits and the exponents', the method, what is secret, and how many powers. */
const ROWS = [
  [3072, 3071, 'batchExp', 'exponent', 32],
  [3072, 3071, 'Swiss Post ballot', 'both', 100],
  [3072, 3071, 'fixedBaseExp', 'exponent', 1000],
  ...[
    [3072, 3071],
    [3072, 256],
    [2048, 2047],
    [2048, 256],
  ].flatMap((bits) => [
    [...bits, 'batchExp', 'exponent', 1],
    [...bits, 'batchExp', 'exponent', 4],
    [...bits, 'batchExp', 'none', 4],
    [...bits, 'productExp', 'exponent', 50],
    [...bits, 'productExp', 'none', 50],
    [...bits, 'fixedBaseExp', 'exponent', 50],
    [...bits, 'fixedBaseExp', 'none', 50],
  ]),
];

export async function* local(subjects, { rounds, isWanted, baseline }) {
  const others = [
    ...subjects.slice(1),
    ...(baseline ? [{ name: 'baseline', library: baseline }] : []),
  ];
  yield [
    'Bits',
    'Call',
    'Secret',
    'bigint, ms',
    ...others.map(({ name }) => `${name}, times as fast`),
  ];
  for (const [modulusBits, exponentBits, method, secret, count] of ROWS) {
    const label = [`${modulusBits}/${exponentBits}`, `${method} of ${count}`, secret];
    if (!isWanted(label.join(' '))) continue;
    const group = groups[`modp${modulusBits}`];
    const bases = times(count + 1, () => randomBelow(group.p));
    const exponents = times(Math.max(count, 6), () => ofBits(exponentBits));
    const actions = [subjects[0], ...others].map(({ library, arithmetic }) => () => {
      const client = library.createLocal({ group, arithmetic });
      if (!(method in client))
        return client.evaluate(swissPostBallot(library, group, bases, exponents));
      const given = method === 'fixedBaseExp' ? bases[0] : bases.slice(0, count);
      return client[method](given, exponents.slice(0, count), { secret, exponentBits });
    });
    const [first, ...rest] = await medians(actions, rounds);
    yield [...label, figure(first), ...rest.map((time) => (first / time).toFixed(2))];
  }
}

/** The powers of a ballot of Swiss Post's voting client, with a selection for each return-code key. */
function swissPostBallot({ secret, visible }, group, [electionKey, ...codeKeys], exponents) {
  const [r, codeNonce, k, b, b1] = exponents.map((exponent) => secret(exponent));
  const [g, key] = [visible(group.g), visible(electionKey)];
  const choices = codeKeys.map((_, index) => BigInt(2 * index + 3));
  const productOf = (values) => values.reduce((left, right) => (left * right) % group.p);
  const gamma = g.pow(r);
  const phi = key.pow(r).times(secret(productOf(choices)));
  return [
    [gamma, phi, g.pow(codeNonce)],
    choices.map((choice, index) =>
      secret(choice).pow(k).times(visible(codeKeys[index]).pow(codeNonce)),
    ),
    [k, b].map((exponent) => [g, gamma, phi].map((base) => base.pow(exponent))),
    [g.pow(b1), g.pow(b2), key.pow(b1).times(visible(productOf(codeKeys)).pow(-exponents[5]))],
  ];
}

// The jobs that protocols and checks give a calculator, at 3072/3071 bits.

import { secretBase, unsignedSecret, visibleBase, visibleExponent } from '../src/core/job.js';
import { randomBelow } from '../src/core/random.js';
import { runAtOnce } from '../src/core/steps.js';
import { groups } from '../src/groups/named.js';
import { figure, medians, ofBits, times } from './timing.js';

const { p, g } = groups.modp3072;
const hidden = () => secretBase(randomBelow(p));
const unsigned = (bits) => unsignedSecret(ofBits(bits), bits);
const term = (base, exponent) => ({ base, exponent });
const [two, shared] = [visibleExponent(2n), unsigned(3071)];

const JOBS = {
  '16 secret bases, one secret exponent': times(16, () => [term(hidden(), shared)]),
  'One secret power': [[term(hidden(), shared)]],
  '200 answers, visible 64-bit weights': [
    times(200, () => term(hidden(), visibleExponent(ofBits(64)))),
  ],
  '200 answers, secret 64-bit weights': [times(200, () => term(hidden(), unsigned(64)))],
  'Restoring 200 results': times(200, () => [term(hidden(), two), term(hidden(), unsigned(1))]),
  '10 powers from 12 digits each': times(10, () => [
    ...times(12, () => term(hidden(), unsigned(256))),
    term(hidden(), unsigned(1)),
  ]),
  '50 masks, comb kept': times(50, () => [term(visibleBase(g), unsigned(3071))]),
  'One mask, comb kept': [[term(visibleBase(g), unsigned(3071))]],
  'Multiplying 200 pairs': times(200, () => times(2, () => randomBelow(p))),
};

export async function* shapes(subjects, { rounds, isWanted }) {
  yield [
    'Job',
    'bigint, ms',
    ...subjects.slice(1).map(({ name }) => `${name}, times as fast`),
    'Estimate over time, for each',
  ];
  const engines = subjects.map(({ library, arithmetic }) => new library.LocalEngine(p, arithmetic));
  for (const [name, job] of Object.entries(JOBS).filter(([name]) => isWanted(name))) {
    const method = typeof job[0][0] === 'bigint' ? 'multiply' : 'compute';
    const actions = engines.map((engine) => () => call(engine, method, job));
    const measured = await medians(actions, rounds);
    const estimates =
      method === 'multiply' ? [] : engines.map((engine) => call(engine, 'estimate', job));
    yield [
      name,
      figure(measured[0]),
      ...measured.slice(1).map((time) => (measured[0] / time).toFixed(2)),
      estimates.map((estimate, index) => (estimate / measured[index]).toFixed(2)).join(', '),
    ];
  }
}

function call(engine, method, job) {
  const calculator = engine.open();
  try {
    return runAtOnce(calculator[method](job));
  } finally {
    calculator.close();
  }
}

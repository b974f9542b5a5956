// What the browser benchmark measures.

/** @typedef {import('./page').Case} Case */

/**
 * @param {Case['shape']} shape
 * @param {number} n
 * @param {Partial<Case>} [rest]
 * @returns {Case}
 */
const of = (shape, n, rest) => ({
  group: 'modp3072',
  shape,
  n,
  secret: 'exponent',
  check: 'verify',
  ...rest,
});

/** Many short powers, to get the servers' code compiled. */
export const WARM_UP = [
  of('batch', 500, { group: 'modp1024', exponentBits: 16 }),
  of('fixed base', 100),
];

export const TWO_SERVERS = [
  of('batch', 1),
  of('batch', 10),
  of('batch', 100),
  of('batch', 100, { check: { challenges: 1 } }),
  of('batch', 32, { secret: 'base' }),
  of('batch', 32, { secret: 'both' }),
  of('batch', 10, { group: 'modp2048', exponentBits: 224 }),
  of('product', 32),
  of('fixed base', 1000),
  of('fixed base', 100, { group: 'electionGuard1' }),
  of('pairs', 250, { secret: 'none' }),
];

export const ONE_SERVER = [
  of('batch', 1),
  of('batch', 100),
  of('batch', 100, { secret: 'none' }),
  of('pairs', 250, { secret: 'none' }),
  of('one exponent', 64, { secret: 'base' }),
  of('batch', 64, { secret: 'both' }),
  of('product', 32, { secret: 'none' }),
];

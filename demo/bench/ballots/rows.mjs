// Which rows the ballots benchmark measures.

import { Advice } from '../../../.scripts/system.mjs';

/** @type {Record<string, import('./page').Choice & { title: string }>} */
const BALLOTS = {
  'swiss-post-3': { system: 'swissPost', selections: 3, title: 'Swiss Post, 3' },
  'swiss-post-37': { system: 'swissPost', selections: 37, title: 'Swiss Post, 37' },
  'swiss-post-100': { system: 'swissPost', selections: 100, title: 'Swiss Post, 100' },
  'chvote-30': { system: 'chVote', selections: 30, title: 'CHVote, 30' },
  'chvote-100': { system: 'chVote', selections: 100, title: 'CHVote, 100' },
};

/** @typedef {Partial<import('./page').Way> & { title: string, count: number }} Way `count` servers */

/** @type {Way} The baseline of every row. */
export const ALONE = { title: 'alone', count: 0 };

/** @type {Record<string, Way>} */
const WAYS = {
  bigint: { title: 'alone, on BigInt', count: 0, arithmetic: 'bigint' },
  servers: { title: 'two servers', count: 2 },
  prepared: { title: 'two servers, no draft', count: 2, hasDraft: false },
  'prepared-bigint': {
    title: 'two servers, no draft, on BigInt',
    count: 2,
    hasDraft: false,
    arithmetic: 'bigint',
  },
  'when-faster': { title: "two servers, `'when-faster'`", count: 2, outsource: 'when-faster' },
  'four-shares': { title: 'four shares', count: 4 },
  'one-server': { title: 'one server', count: 1 },
};

/** Along each axis: all of its words, and those that count if none is named. */
const AXES = {
  ballots: [Object.keys(BALLOTS), ['swiss-post-3', 'swiss-post-100', 'chvote-30']],
  ways: [Object.keys(WAYS), ['servers', 'prepared', 'when-faster', 'four-shares', 'one-server']],
  kernels: [['fused', 'plain', 'webkit', 'webkit-no-wasm']],
  speeds: [['full-speed', 'slowed']],
  links: [['mobile', 'loopback'], ['mobile']],
  backends: [['ifma', 'fma', 'gmp'], ['auto']],
};

/** @param {string[]} args */
export function readRows(args) {
  const words = Object.values(AXES).flatMap(([all = []]) => all);
  const unknown = args.find((arg) => !/^--(runs|read)=[1-9]\d*$/.test(arg) && !words.includes(arg));
  if (unknown)
    throw new Advice(`${unknown} is none of: --runs=N, --read=SECONDS, ${words.join(', ')}.`);
  /** @param {string[][]} axis */
  const along = ([all = [], usual = all]) => {
    const named = all.filter((word) => args.includes(word));
    return named.length > 0 ? named : usual;
  };
  /** @type {(name: string, usual: number) => number} */
  const number = (name, usual) =>
    Number(args.find((arg) => arg.startsWith(`--${name}=`))?.split('=')[1] ?? usual);
  return {
    ballots: along(AXES.ballots).flatMap((name) => BALLOTS[name] ?? []),
    ways: along(AXES.ways).flatMap((name) => WAYS[name] ?? []),
    kernels: along(AXES.kernels),
    speeds: along(AXES.speeds),
    links: along(AXES.links),
    backend: along(AXES.backends)[0],
    runs: number('runs', 3),
    readingMs: 1000 * number('read', 1),
  };
}

// Lays the requests of a round side by side. What a number is follows from the wire alone: it is
// visible if other randomness leaves it as it is.

import { expect } from 'vitest';
import type { WireJob, WireNumber } from '../support/wire-format.js';
import type { Request, Run, Stage } from './observe.js';

export type Kind = 'visible' | 'share of an exponent' | 'share of a base' | 'masked base';

/** One place in a request, at every server of the round. */
export interface Column {
  readonly kind: Kind;
  readonly jobs: readonly WireJob[];
  /** What stands there in a run of the same shape. */
  numbersIn(run: Run): WireNumber[];
  valuesIn(run: Run): bigint[];
}

/** For each of a server's requests in turn, that request at every server. */
export function sideBySide({ requests }: Stage): WireJob[][] {
  const servers = [...new Set(requests.map(({ server }) => server))].sort();
  const lists = servers.map((own) => requests.filter(({ server }) => server === own));
  expect(lists.map(({ length }) => length)).toEqual(lists.map(() => lists[0].length));
  return (lists[0] ?? []).map((_, turn) => lists.map((list) => list[turn].job));
}

/** Requires two runs that differ in their randomness alone. */
export function columnsOf(run: Run, reseeded: Run): Column[] {
  const tables = new Map<Run, WireJob[][]>();
  const tableOf = (each: Run) =>
    tables.get(each) ?? tables.set(each, each.stages.flatMap(sideBySide)).get(each)!;

  return tableOf(run).flatMap((jobs, row) => {
    const placesOn = (side: 'bases' | 'exponents') =>
      jobs[0][side].map((_, place) => {
        const numbersIn = (each: Run) => tableOf(each)[row].map((job) => job[side][place]);
        const valuesIn = (each: Run) => numbersIn(each).map(({ value }) => value);
        const others = valuesIn(reseeded);
        const isRandom = valuesIn(run).some((value, server) => value !== others[server]);
        return { jobs, numbersIn, valuesIn, isRandom };
      });
    const [bases, exponents] = [placesOn('bases'), placesOn('exponents')];
    const areMasked = jobs.length === 1 || exponents.some(({ isRandom }) => isRandom);
    const label = (places: typeof bases, kind: Kind) =>
      places.map((place): Column => ({ ...place, kind: place.isRandom ? kind : 'visible' }));
    return [
      ...label(bases, areMasked ? 'masked base' : 'share of a base'),
      ...label(exponents, 'share of an exponent'),
    ];
  });
}

/** All that a request shows but its numbers. */
export function shapeOf({ server, job }: Request): string {
  const widths = (numbers: readonly WireNumber[]) => numbers.map(({ bytes }) => bytes);
  const { route, secret, bases, exponents, outputs } = job;
  const terms = outputs.map(({ length }) => length);
  return `${server} ${route} ${secret}: bases ${widths(bases)} exponents ${widths(exponents)} terms ${terms}`;
}

// What follows when one server alters an answer. Each result of each request is altered in turn.

import { expect } from 'vitest';
import type { Cell } from './matrix.js';
import { type Conditions, observe, type Request, type Run, urlOf } from './observe.js';

const CONDITIONS: Conditions = { randomness: { seed: 1 }, secrets: 'plain' };
/** A uniform position is the same in so many runs with probability (2/3)^40 at most. */
const MOST_SEEDS = 40;

export async function expectLiesCaught(cell: Cell): Promise<void> {
  const { check, group } = cell;
  const honest = await observe(cell, CONDITIONS);
  const challenged = new Map<number, boolean[]>();
  for (const [index, request] of honest.requests.entries()) {
    // The choice of where to compute treats all servers alike, so there one of them stands for all.
    if (cell.outsource === 'when-faster' && request.server !== honest.requests[0].server) continue;
    const { outputs } = request.job;
    const isCaught = async (factors: bigint[]) =>
      wasCaught(
        await observe(cell, { ...CONDITIONS, lie: { request: index, factors } }),
        honest,
        request,
      );
    const verdicts: boolean[] = [];
    for (const place of outputs.keys())
      verdicts.push(await isCaught(outputs.map((_, i) => (i === place ? 2n : 1n))));

    if (isAlwaysChecked(request, cell)) {
      // With equal weights these two would cancel.
      if (outputs.length > 1) verdicts.push(await isCaught([2n, (group.p + 1n) / 2n]));
      expect(verdicts, `the lies in request ${index} are caught`).not.toContain(false);
    } else if (typeof check === 'object' && !couldMakeMasks(request, cell)) {
      const { call } = honest.stages.find(({ requests }) =>
        requests.some(({ job }) => job === request.job),
      )!;
      challenged.set(call, [...(challenged.get(call) ?? []), ...verdicts]);
    }
  }

  if (typeof check !== 'object' || challenged.size === 0) return;
  for (const verdicts of challenged.values()) {
    const missed = verdicts.filter((isCaught) => !isCaught).length;
    expect(missed * (check.challenges + 1), 'one lie in c+1 passes').toBe(verdicts.length);
  }
  await expectPositionToVary(cell, honest);
}

/** A lie that passes may spoil a result. It must not change what is sent, as a bent mask would. */
function wasCaught({ outcome, requests }: Run, honest: Run, { server }: Request): boolean {
  if (typeof outcome === 'object') {
    expect(outcome.error).toMatchObject({ code: 'CHECK_FAILED', server: urlOf(server) });
    return true;
  }
  expect(numbersOf(requests), 'the requests after a lie that passed').toBe(
    numbersOf(honest.requests),
  );
  return false;
}

/** Challenges become a comparison where nothing is secret, and a table is always verified. */
function isAlwaysChecked({ job }: Request, { check, k }: Cell): boolean {
  const isPowerOfTwo = ({ value }: { value: bigint }) => /^-?10*$/.test(value.toString(2));
  if (k === 1) return check === 'verify' || job.exponents.every(isPowerOfTwo);
  return check === 'verify' || (check !== 'none' && job.secret === 'none');
}

function couldMakeMasks({ job }: Request, { group: { p, g } }: Cell): boolean {
  return job.bases.every(({ value }) => value === p - g);
}

/** The first result of the last request is sometimes the real one, and sometimes a challenge. */
async function expectPositionToVary(cell: Cell, { requests }: Run): Promise<void> {
  const lie = { request: requests.length - 1, factors: [2n] };
  const outcomes = new Set<string>();
  for (let seed = 0; seed < MOST_SEEDS && outcomes.size < 2; seed++) {
    const { outcome } = await observe(cell, { ...CONDITIONS, randomness: { seed }, lie });
    outcomes.add(typeof outcome === 'object' ? 'caught' : 'passed');
  }
  expect(outcomes).toEqual(new Set(['caught', 'passed']));
}

function numbersOf(requests: readonly Request[]): string {
  return requests
    .flatMap(({ job }) => [...job.bases, ...job.exponents].map(({ value }) => value))
    .join();
}

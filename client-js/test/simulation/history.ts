// A history is all that is planned for one client, as plain data that follows from a seed. Most
// troubles are left out of most histories, so that each is also met alone.

import { type Check, type ClientOptions, defineGroup } from '../../src/index.js';
import { Dice } from '../support/dice.js';
import { type JobName, jobs } from './jobs.js';
import { type MisbehaviourName, misbehaviours, type Target } from './misbehaviours.js';

/** Hardly longer than verification allows. */
const GROUP = defineGroup({ p: 0xf373cd43e0a91c50e3n, q: 0x79b9e6a1f0548e2871n, g: 4n });

/** Healthy servers have time enough for all calls, unless a limit is shorter than this. */
export const AMPLE_MS = 3000;

const ANY_REQUEST: Target[] = ['work', 'greeting', 'description'];

export interface History {
  readonly seed: number;
  readonly options: Pick<ClientOptions, 'outsource' | 'fallback' | 'timeoutMs' | 'deadlineMs'> & {
    readonly group: typeof GROUP;
    readonly shares: number;
  };
  readonly device: { readonly powerMs: number; readonly clockReadMs: number };
  readonly onServerFault: 'absent' | 'listens' | 'throws' | 'throws its argument' | 'aborts';
  readonly intercept: 'absent' | 'passes on' | 'throws';
  readonly servers: readonly ServerPlan[];
  readonly tasks: readonly Task[];
  readonly sleeps: readonly Period[];
  readonly offline: readonly Period[];
}

/** Times are counted while the page is awake. */
export interface Period {
  readonly fromMs: number;
  readonly forMs: number;
}

export interface ServerPlan {
  readonly name: string;
  readonly operator: string;
  readonly latencyMs: number;
  readonly episodes: readonly Episode[];
}

/** Within its period it lets so many requests pass, and then strikes so many times. */
export interface Episode extends Period {
  readonly misbehaviour: MisbehaviourName;
  /** What it strikes, unless the misbehaviour has only one thing to strike. */
  readonly targets: readonly Target[];
  readonly passes: number;
  readonly times: number;
}

/** What the voter does: one call, or a draft and its completion. */
export interface Task {
  readonly job: JobName;
  readonly check: Check;
  readonly atMs: number;
  /** Between a draft and the vote. */
  readonly readingMs: number;
  /** How often the voter presses "try again" after a failure. */
  readonly retries: number;
  readonly call: CallPlan;
  readonly completion: CallPlan;
}

export interface CallPlan {
  readonly deadlineMs: number | undefined;
  readonly abortAfterMs: number | undefined;
  /** Whether the voter gives up just as the client looks for a liar. */
  readonly abortsSearch: boolean;
  readonly onProgress: 'listens' | 'throws' | 'aborts';
}

export function drawHistory(seed: number): History {
  const dice = new Dice(seed);
  const count = dice.pick([1, 2, 2, 3, 3, 3, 4, 4, 5]);
  const shares = Math.min(count, dice.pick([2, 2, 2, 3, 3, 4]));
  const isHasty = dice.chance(0.15);
  const drawLimit = () =>
    dice.chance(0.3) ? dice.pick(isHasty ? [1, 40, 150, 600] : [AMPLE_MS, 10_000]) : undefined;
  // What follows a lie shows best where one server always cheats, and nothing else is wrong with any.
  const hasCheat = count > 2 && dice.chance(0.15);
  const tasks = drawTasks(dice, count, hasCheat, drawLimit);

  /** Shortly before or during a call. */
  function drawMoment(): number {
    const { job, atMs, readingMs } = dice.pick(tasks);
    const startMs = atMs + (jobs[job].isDraft && dice.chance(0.6) ? readingMs : 0);
    return Math.max(startMs + dice.between(-20, dice.pick([0, 200, 200, 2000])), 0);
  }
  const drawPeriods = (probability: number, lengths: number[]) =>
    Array.from({ length: dice.chance(probability) ? dice.pick([1, 1, 2]) : 0 }, () => ({
      fromMs: drawMoment(),
      forMs: dice.pick(lengths),
    }));

  const episodes = hasCheat ? drawCheat(dice, count) : drawEpisodes(dice, count, drawMoment);
  const startsOffline = episodes.flat().length === 0 && dice.chance(0.3);

  return {
    seed,
    options: {
      group: GROUP,
      shares,
      outsource: dice.pick([undefined, undefined, 'always', 'always', 'when-faster']),
      fallback: dice.chance(0.4) ? 'local' : undefined,
      timeoutMs: drawLimit(),
      deadlineMs: drawLimit(),
    },
    device: {
      powerMs: dice.pick([1, 30, 400, 400]),
      clockReadMs: dice.pick([0, 1 / 256, 1 / 32]),
    },
    onServerFault: dice.chance(0.8)
      ? dice.pick(['absent', 'listens', 'listens'])
      : dice.pick(['throws', 'throws its argument', 'aborts']),
    intercept: dice.chance(0.85) ? 'absent' : dice.pick(['passes on', 'passes on', 'throws']),
    servers: drawServers(dice, episodes),
    tasks,
    sleeps: drawPeriods(0.2, [400, 5000, 70_000, 900_000]),
    offline: startsOffline ? [{ fromMs: 0, forMs: 20_000 }] : drawPeriods(0.1, [100, 3000, 20_000]),
  };
}

function drawTasks(
  dice: Dice,
  servers: number,
  hasCheat: boolean,
  drawLimit: () => number | undefined,
): Task[] {
  const isRestless = dice.chance(0.25);
  const drawCall = (): CallPlan => ({
    deadlineMs: drawLimit(),
    abortAfterMs:
      isRestless && dice.chance(0.4) ? dice.between(0, dice.pick([5, 200, 200, 4000])) : undefined,
    abortsSearch: dice.chance(0.2),
    onProgress: isRestless && dice.chance(0.2) ? dice.pick(['throws', 'aborts']) : 'listens',
  });
  const names = Object.keys(jobs) as JobName[];
  const drafts = names.filter((name) => jobs[name].isDraft);
  const challenges = servers > 1 ? [{ challenges: 1 }, { challenges: dice.pick([1, 2]) }] : [];
  // Calls meet in the store of masks only if several of one history use it.
  const usual = dice.chance(0.15)
    ? names.filter((name) => /masks|both|evaluate/.test(name))
    : names;
  const drawTask = (atMs: number): Task => ({
    job: dice.pick(usual === names && dice.chance(0.3) ? drafts : usual),
    check: dice.pick<Check>(
      hasCheat ? ['verify', ...challenges] : ['verify', 'verify', 'verify', 'none', ...challenges],
    ),
    atMs,
    readingMs: dice.pick([0, 2000, 2000, 45_000]),
    retries: dice.pick([0, 0, 1, 2]),
    call: drawCall(),
    completion: drawCall(),
  });

  // A crowd has more requests than a server is given at once, so some wait their turn.
  if (dice.chance(hasCheat ? 0.15 : 0.03)) {
    const task = { ...drawTask(0), retries: 0 };
    return Array.from({ length: dice.between(5, 12) }, () => ({ ...task, call: drawCall() }));
  }
  let atMs = 0;
  return Array.from({ length: dice.pick([1, 2, 2, 3]) }, (_, index) => {
    if (index > 0) atMs += dice.pick([0, dice.between(1, 200), 5000, 5000, 40_000, 150_000]);
    return drawTask(atMs);
  });
}

function drawCheat(dice: Dice, count: number): Episode[][] {
  const [place, passes] = [dice.between(0, 1), dice.pick([0, 0, 0, 2, 6])];
  const always = { fromMs: 0, forMs: Infinity, times: Infinity, targets: ANY_REQUEST };
  const episode: Episode = dice.chance(0.8)
    ? { ...always, misbehaviour: 'bends every result', passes }
    : { ...always, misbehaviour: "gives the other operators' names in turn", passes: 0 };
  return Array.from({ length: count }, (_, each) => (each === place ? [episode] : []));
}

/** For each server, its episodes. The first servers of the list get the most. */
function drawEpisodes(dice: Dice, count: number, drawMoment: () => number): Episode[][] {
  const names = Object.keys(misbehaviours) as MisbehaviourName[];
  const drawEpisode = (isFirstServer: boolean): Episode => {
    const kind = dice.chance(0.6)
      ? 'outage'
      : dice.pick(['lie', 'lie', 'lie', 'lie', 'false name', 'change']);
    const choices = names.filter((name) => {
      const { kind: own, isPredictable } = misbehaviours[name];
      // No check catches all servers of a round if they lie in the same way.
      return own === kind && (isFirstServer || !isPredictable);
    });
    return {
      misbehaviour: dice.pick(choices),
      targets: dice.pick([['work'], ['work', 'greeting'], ANY_REQUEST, ANY_REQUEST]),
      fromMs: dice.chance(0.4) ? 0 : drawMoment(),
      forMs: dice.pick([1000, 10_000, Infinity, Infinity]),
      passes: dice.pick([0, 0, 0, 1, 2, 3]),
      times: dice.pick([1, 2, Infinity, Infinity, Infinity]),
    };
  };

  const episodes = Array.from({ length: count }, (): Episode[] => []);
  const drawPlace = () => Math.min(dice.between(0, count - 1), dice.between(0, count));
  const first = drawPlace();
  for (let left = dice.pick([0, 1, 1, 1, 1, 1, 2, 2, 3, 5]), place = first; left > 0; left--) {
    episodes[place].push(drawEpisode(place === first));
    if (dice.chance(0.7)) place = drawPlace();
  }
  return episodes;
}

/** Now and then two have one operator. */
function drawServers(dice: Dice, episodes: readonly Episode[][]): ServerPlan[] {
  const twin = dice.chance(0.08) ? dice.between(1, 2) : undefined;
  return episodes.map((own, place) => ({
    name: 'abcde'[place],
    operator: 'ABCDE'[place === twin ? 0 : place],
    latencyMs: dice.between(2, 40),
    episodes: own,
  }));
}

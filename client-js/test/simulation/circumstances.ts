// Questions about a recording, on which several invariants depend.

import { AMPLE_MS } from './history.js';
import { jobs } from './jobs.js';
import type { Call, Moment, Recording, Trouble } from './recording.js';

export const SET_ASIDE_MS = 30_000;

const NEVER: Moment = { order: Infinity, nowMs: Infinity, awakeMs: Infinity, idleMs: Infinity };

export const endOf = (call: Call) => call.end ?? NEVER;

export function wasOpenAt(call: Call, { order }: Moment): boolean {
  return call.start.order < order && order < endOf(call).order;
}

export function overlap(one: Call, other: Call): boolean {
  return wasOpenAt(one, other.start) || wasOpenAt(other, one.start);
}

export function isListening({ history }: Recording): boolean {
  return history.onServerFault !== 'absent';
}

export function fallsBack({ history: { options } }: Recording): boolean {
  return options.fallback === 'local' || options.outsource === 'when-faster';
}

export function alwaysOutsources({ history: { options, servers } }: Recording): boolean {
  return servers.length > 1 ? options.outsource !== 'when-faster' : options.outsource === 'always';
}

/** Whether the page ended the call, by an abort or by an exception from a hook. */
export function wasEndedByPage({ exceptions }: Recording, { abort, failure }: Call): boolean {
  return abort !== undefined || exceptions.some(({ error }) => error === failure?.error);
}

/** Whether no time limit is so short, and no device so slow, that a healthy server could seem late. */
export function hasAmpleTime({ history: { options }, calls }: Recording): boolean {
  const limits = [
    options.timeoutMs,
    options.deadlineMs,
    ...calls.map(({ plan }) => plan.deadlineMs),
  ];
  const busyMs = ({ awakeMs, idleMs }: Moment) => awakeMs - idleMs;
  return (
    limits.every((ms = Infinity) => ms >= AMPLE_MS) &&
    calls.every((call) => busyMs(endOf(call)) - busyMs(call.start) < AMPLE_MS / 8)
  );
}

/** The most that the client can expect the call's powers to take here. */
export function mostLocalMs({ history }: Recording, { task, draft }: Call): number {
  const job = jobs[task.job];
  const powers = job.isDraft ? job.latePowers + (draft ? 0 : 1) : 2;
  return powers * history.device.powerMs;
}

/** Whether it completes a draft that anticipates, on a device that is not too slow for that. */
export function mustStayInPage(recording: Recording, call: Call): boolean {
  const job = jobs[call.task.job];
  return (
    call.draft !== undefined &&
    job.isDraft &&
    job.anticipates &&
    mostLocalMs(recording, call) <= 3000
  );
}

/** The lies that the client had read in full by then. */
export function liesBefore({ troubles }: Recording, { order }: Moment): Trouble[] {
  return troubles.filter(
    ({ kind, exchange }) => kind === 'lie' && (exchange!.answered ?? NEVER).order < order,
  );
}

/**
 * The troubles that may bear on a call. An outage is forgotten 30 seconds after the calls that it
 * could have struck. A completion inherits the troubles of its draft.
 */
export function troublesOf(recording: Recording, call: Call): Trouble[] {
  const { awakeMs } = (call.draft ?? call).start;
  const isForgotten = (trouble: Trouble) =>
    trouble.kind === 'outage' &&
    !trouble.isRemembered &&
    callsStruckBy(recording, trouble).every((each) => endOf(each).awakeMs + SET_ASIDE_MS < awakeMs);
  return recording.troubles.filter(
    (trouble) => trouble.at.order < endOf(call).order && !isForgotten(trouble),
  );
}

/** A request for a description is shared: later calls join it, and it outlives the first. */
function callsStruckBy({ calls }: Recording, { at, exchange }: Trouble): Call[] {
  const struck = calls.filter((call) => wasOpenAt(call, at));
  if (exchange?.job) return struck;
  for (const call of calls) {
    if (struck.some((other) => wasOpenAt(other, call.start))) struck.push(call);
  }
  return struck;
}

/** How many operators have a server that is free of these troubles. */
export function healthyOperators({ servers }: Recording, troubles: readonly Trouble[]): number {
  const healthy = servers.filter((each) => !troubles.some(({ server }) => server === each));
  return new Set(healthy.map(({ operator }) => operator)).size;
}

/** An abort can end the search for a liar. Then every server of that round is given up. */
export function mayHaveUnnamedLiar(recording: Recording): boolean {
  return recording.calls.some(
    (call) =>
      wasEndedByPage(recording, call) &&
      liesBefore(recording, endOf(call)).some(({ at }) => wasOpenAt(call, at)),
  );
}

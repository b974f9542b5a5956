// What must hold in every history. An invariant yields a verdict for each case that it applies to:
// true, or a sentence on what went wrong.

import { isDeepStrictEqual } from 'node:util';
import { TwinexpError } from '../../src/index.js';
import {
  alwaysOutsources,
  endOf,
  fallsBack,
  hasAmpleTime,
  healthyOperators,
  isListening,
  liesBefore,
  mayHaveUnnamedLiar,
  mostLocalMs,
  mustStayInPage,
  overlap,
  SET_ASIDE_MS,
  troublesOf,
  wasEndedByPage,
  wasOpenAt,
} from './circumstances.js';
import { describeError } from './page.js';
import type { Call, Exchange, Recording } from './recording.js';
import { secrecyInvariants } from './secrecy.js';

export type Invariant = (recording: Recording) => Iterable<true | string>;

/** Local work waits a millisecond for each of its slices, and timers are rounded. */
const SLICES_MS = 150;
/** For the bytes of all calls of a history, at 20 kB/s. */
const UPLOAD_MS = 3000;

const hasCode = ({ failure }: Call, code: string) =>
  failure?.error instanceof TwinexpError && failure.error.code === code;
const outcomeOf = ({ name, end, failure, statistics }: Call) => {
  if (failure) return `${name} failed with ${describeError(failure.error)}`;
  return `${name} ${end ? `succeeded${statistics?.fellBack ? ' locally' : ''}` : 'hangs'}`;
};
const waitOf = (call: Call) => Math.round(endOf(call).idleMs - call.start.idleMs);
const hasSecret = ({ task }: Call) => !task.job.endsWith('nothing secret');

const time: Record<string, Invariant> = {
  *'a call settles by its deadline, plus local work'(recording) {
    for (const call of recording.calls) {
      const usualMs = (call.draft ? 3000 : 60_000 + UPLOAD_MS) + 2 * mostLocalMs(recording, call);
      const deadlineMs = call.plan.deadlineMs ?? recording.history.options.deadlineMs ?? usualMs;
      yield waitOf(call) <= deadlineMs + SLICES_MS ||
        `${call.name} waited ${waitOf(call)} ms, with a deadline of ${deadlineMs} ms`;
    }
  },

  *"under 'when-faster' no server holds a job for more than twice its local time"(recording) {
    if (recording.history.options.outsource !== 'when-faster') return;
    for (const call of recording.calls) {
      if (call.task.job.startsWith('prepare')) continue;
      yield waitOf(call) <= 2 * mostLocalMs(recording, call) + SLICES_MS ||
        `${call.name} waited ${waitOf(call)} ms`;
    }
  },

  *'a call leaves no timer, listener, request or rejection behind'({ calls, unhandledRejections }) {
    for (const { name, leftovers } of calls) {
      yield leftovers.length === 0 || `${name} left ${leftovers.join(' and ')}`;
    }
    for (const error of unhandledRejections) yield `nobody handled ${describeError(error)}`;
  },

  *'an abort ends its call at once, with its reason'(recording) {
    const { calls } = recording;
    for (const call of calls) {
      if (!call.abort) continue;
      const { at, reason, from } = call.abort;
      const lateMs = endOf(call).idleMs - at.idleMs;
      yield lateMs <= 5 || `${call.name} went on for ${lateMs} ms`;
      // The hook of one call may abort another that is just settling.
      const wasSettling =
        from !== 'a click' && lateMs === 0 && calls.some((other) => overlap(other, call));
      // A check that has already failed is still told: to the hook, which may throw, or by rejecting.
      const errors = [reason, ...recording.exceptions.map(({ error }) => error)];
      const isOwed = errors.includes(call.failure?.error) || isUnheardLie(recording, call);
      yield isOwed || wasSettling || outcomeOf(call);
    }
  },

  *'an exception from onServerFault or intercept ends a call at once'(recording) {
    for (const { hook, error, at } of recording.exceptions) {
      if (hook === 'onProgress') continue;
      const ended = recording.calls.filter(
        (call) => wasOpenAt(call, at) && endOf(call).idleMs - at.idleMs <= 5,
      );
      yield ended.some(
        (call) => call.failure?.error === error || wasEndedByPage(recording, call),
      ) || `the exception from ${hook} at ${at.nowMs} ms ended no call`;
    }
  },
};

const outcomes: Record<string, Invariant> = {
  *'a result is right, unless a lie met a check that may miss it'(recording) {
    for (const call of recording.calls) {
      if (!call.results) continue;
      const { check } = call.task;
      const isSound = check === 'verify' || (check !== 'none' && !hasSecret(call));
      const wasLiedTo = liesBefore(recording, endOf(call)).some(
        ({ at }) => wasOpenAt(call, at) || (call.draft && wasOpenAt(call.draft, at)),
      );
      if (!isSound && wasLiedTo) continue;
      yield isDeepStrictEqual(call.results.actual, call.results.expected) ||
        `${call.name} gave a wrong result`;
    }
  },

  *'progress never falls, and a success has statistics'({ calls }) {
    for (const { name, progress, end, failure, statistics } of calls) {
      yield progress.every((done, index) => index === 0 || done >= progress[index - 1]) ||
        `the progress of ${name} was ${progress}`;
      if (end && !failure) yield statistics !== undefined || `${name} gave no statistics`;
    }
  },

  *'a completion fails only by the page, or by a lie that nobody listens for'(recording) {
    for (const call of recording.calls) if (call.draft) yield* survives(recording, call);
  },

  *'so does any call that may fall back, whatever the servers do'(recording) {
    if (fallsBack(recording)) for (const call of recording.calls) yield* survives(recording, call);
  },

  *'a draft that anticipates sends nothing once it is made, whatever is guessed'(recording) {
    for (const call of recording.calls) {
      if (!mustStayInPage(recording, call)) continue;
      const made = endOf(call.draft!).order;
      const exchanges = [...call.draft!.exchanges, ...call.exchanges];
      yield (exchanges.every(({ sent }) => sent.order < made) && !call.statistics?.requests) ||
        `${call.name} was sent`;
    }
  },

  *'any other failure is a TwinexpError, with a code that fits'(recording) {
    const hasTwins = healthyOperators(recording, []) < recording.servers.length;
    for (const call of recording.calls) {
      if (!call.failure || wasEndedByPage(recording, call)) continue;
      const isMisconfigured = recording.troubles.some(
        ({ kind, name }) => kind === 'false name' || name === 'has headers that throw',
      );
      const codes = ['UNREACHABLE', 'REJECTED', 'BAD_RESPONSE', 'CHECK_FAILED'];
      if (hasTwins || isMisconfigured) codes.push('INVALID_CONFIG');
      yield codes.some((code) => hasCode(call, code)) || outcomeOf(call);
    }
  },
};

function* survives(recording: Recording, call: Call) {
  if (wasEndedByPage(recording, call)) return;
  yield (call.end && !call.failure) || isUnheardLie(recording, call) || outcomeOf(call);
}

function isUnheardLie(recording: Recording, call: Call): boolean {
  return (
    !isListening(recording) &&
    hasCode(call, 'CHECK_FAILED') &&
    liesBefore(recording, endOf(call)).some(({ at }) => wasOpenAt(call, at))
  );
}

const outages: Record<string, Invariant> = {
  *"where k healthy operators are listed, one other server's fault keeps no call off them"(
    recording,
  ) {
    if (!alwaysOutsources(recording) || !hasAmpleTime(recording)) return;
    for (const call of recording.calls) {
      const troubles = troublesOf(recording, call);
      if (new Set(troubles.map(({ server }) => server)).size > 1) continue;
      if (troubles.some(({ name }) => name === 'is offline')) continue;
      const faults = troubles.filter(({ kind }) => kind !== 'change');
      if (healthyOperators(recording, faults) < recording.history.options.shares) continue;
      const lies = faults.filter(({ kind }) => kind === 'lie');
      const isNew = lies.some(({ at }) => at.order > (call.draft ?? call).start.order);
      if (isNew && !(isListening(recording) && call.task.check === 'verify')) continue;
      if (lies.length > 0 && mayHaveUnnamedLiar(recording)) continue;
      if (!wasEndedByPage(recording, call)) yield wasServed(recording, call) || outcomeOf(call);
    }
  },

  *'a healthy server is never blamed'(recording) {
    const { reports, troubles } = recording;
    if (!hasAmpleTime(recording) || troubles.some(({ name }) => name === 'is offline')) return;
    for (const { server, error, at } of reports) {
      if (!server || error.code === 'INVALID_CONFIG') continue;
      yield troubles.some((trouble) => trouble.server === server && trouble.at.order < at.order) ||
        `the client reported ${describeError(error)}`;
    }
  },

  *'after an outage, a call with another way gives that server no work for 30 seconds'(recording) {
    const { reports, exchanges, troubles, servers, history } = recording;
    // If all have failed, the client may take the device for offline, and set nobody aside.
    const mayBeOffline =
      !hasAmpleTime(recording) ||
      troubles.some(({ name }) => name === 'is offline') ||
      (servers.length > 1 && healthyOperators(recording, troubles) === 0);
    const hasSpare =
      healthyOperators(recording, troubles) >= history.options.shares &&
      !mayHaveUnnamedLiar(recording);
    if (mayBeOffline || !(fallsBack(recording) || hasSpare)) return;
    for (const { server, error, at, isFromHook } of reports) {
      if (!server || !isFromHook || error.code === 'CHECK_FAILED') continue;
      const work = exchanges.filter((each) => each.server === server && each.terms.length > 0);
      const early = work.find(
        ({ sent, bytes }, index) =>
          sent.order > at.order &&
          sent.nowMs < at.nowMs + SET_ASIDE_MS - SLICES_MS &&
          work.findIndex((first) => first.bytes === bytes) === index,
      );
      yield !early ||
        `${server.name} failed at ${at.nowMs} ms, and got work at ${early.sent.nowMs} ms`;
    }
  },

  *'a device that is offline names nobody, and sets nobody aside'(recording) {
    const { calls, troubles, servers, history } = recording;
    const isAllWell = troubles.every(({ name }) => name === 'is offline');
    if (servers.length < 2 || healthyOperators(recording, []) < servers.length) return;
    if (!isAllWell || !alwaysOutsources(recording) || !hasAmpleTime(recording)) return;
    const struck = calls.filter((call) => troubles.some(({ at }) => wasOpenAt(call, at)));
    const wasOfflineThroughout = (call: Call) =>
      !wasEndedByPage(recording, call) &&
      // In a shorter time, the call may not get to the end of the list.
      (call.plan.deadlineMs ?? history.options.deadlineMs ?? (call.draft ? 0 : Infinity)) >
        30_000 &&
      history.offline.some(
        ({ fromMs, forMs }) => fromMs <= call.start.awakeMs && endOf(call).awakeMs < fromMs + forMs,
      );
    if (struck.length === 0 || !struck.every(wasOfflineThroughout)) return;
    for (const call of calls) {
      if (struck.includes(call)) {
        const error = call.failure?.error as TwinexpError | undefined;
        if (error) yield (error.code === 'UNREACHABLE' && !error.server) || outcomeOf(call);
      } else if (!wasEndedByPage(recording, call) && !struck.includes(call.draft!)) {
        yield wasServed(recording, call) || outcomeOf(call);
      }
    }
  },
};

/** One server is asked only where that pays, and a job with no visible number is not recognised. */
function wasServed(recording: Recording, call: Call): boolean {
  const { servers } = recording;
  const { visibleBases, visibleExponents } = call.operands;
  const mustShow =
    servers.length > 1 &&
    !mustStayInPage(recording, call) &&
    visibleBases.length + visibleExponents.length > 0;
  return (
    !call.failure && call.statistics?.fellBack === false && (!mustShow || call.exchanges.length > 0)
  );
}

const lies: Record<string, Invariant> = {
  *'an honest server is never called a liar'(recording) {
    for (const { error, server, at } of recording.reports) {
      if (error.code !== 'CHECK_FAILED') continue;
      yield liesBefore(recording, at).some((lie) => !server || lie.server === server) ||
        `the client reported ${describeError(error)}`;
    }
  },

  *'a liar is named, unless the page ends the search'(recording) {
    if (mayHaveUnnamedLiar(recording)) return;
    for (const { error, server, isFromHook } of recording.reports) {
      if (error.code !== 'CHECK_FAILED' || (!isFromHook && isListening(recording))) continue;
      yield server !== undefined || `the client reported ${describeError(error)}`;
    }
  },

  *'a named liar never gets another share'({ reports, exchanges }) {
    for (const { error, server, at } of reports) {
      if (error.code !== 'CHECK_FAILED' || !server) continue;
      const later = exchanges.find(
        (each) => each.server === server && each.terms.length > 0 && each.sent.order > at.order,
      );
      yield !later ||
        `${server.name} was named at ${at.nowMs} ms, and got work at ${later.sent.nowMs} ms`;
    }
  },

  *'nor does a liar whose search was aborted'(recording) {
    for (const call of callsThatCaughtALie(recording)) {
      if (call.abort?.from !== 'the search for a liar' || recording.servers.length === 1) continue;
      // The check of this job takes randomness itself, so the abort may have come before its verdict.
      if (call.task.job === 'fixedBaseExp of a secret base') continue;
      const liars = blatantLiarsOf(recording, call);
      const later = recording.exchanges.find(
        ({ server, terms, sent }) =>
          liars.includes(server) && terms.length > 0 && sent.order > endOf(call).order,
      );
      yield !later || `${later.server.name} got work at ${later.sent.nowMs} ms`;
    }
  },

  *'a failed check is told to the hook, or else rejects the call'(recording) {
    for (const call of callsThatCaughtALie(recording)) {
      if (wasEndedByPage(recording, call)) continue;
      const wasHeard = recording.reports.some(
        ({ error, at, isFromHook }) =>
          isFromHook && error.code === 'CHECK_FAILED' && wasOpenAt(call, at),
      );
      const wasRejected = hasCode(call, 'CHECK_FAILED');
      yield wasHeard || wasRejected || `${outcomeOf(call)}, and nobody was told`;
    }
  },

  *'after a failed challenge no server gets more of that call, or of its completion'(recording) {
    for (const call of callsThatCaughtALie(recording)) {
      if (typeof call.task.check === 'string' || !hasSecret(call)) continue;
      const asked = new Set(call.exchanges.map(({ server }) => server));
      yield asked.size <= recording.history.options.shares || `${call.name} went on to a spare`;
      const completion = recording.calls.find(({ draft }) => draft === call);
      if (completion) yield completion.exchanges.length === 0 || `${completion.name} was sent`;
    }
  },
};

/** Those that were told a blatant lie in a checked round, which only the page can have cut short. */
function callsThatCaughtALie(recording: Recording): Call[] {
  const { calls } = recording;
  if (!alwaysOutsources(recording) || !hasAmpleTime(recording)) return [];
  return calls.filter(
    (call) =>
      call.task.check !== 'none' &&
      blatantLiarsOf(recording, call).length > 0 &&
      troublesOf(recording, call).every(({ kind }) => kind === 'lie') &&
      !calls.some((other) => overlap(call, other)),
  );
}

/** The servers that spoilt every answer to a call, and so every challenge. */
function blatantLiarsOf({ servers, troubles }: Recording, { exchanges }: Call) {
  const isSpoilt = (own: Exchange) =>
    troubles.some(({ isBlatant, exchange }) => isBlatant && exchange === own);
  return servers.filter((server) => {
    const own = exchanges.filter((each) => each.server === server);
    return own.length > 0 && own.every((each) => each.answered && isSpoilt(each));
  });
}

export const invariants = { ...time, ...outcomes, ...outages, ...lies, ...secrecyInvariants };

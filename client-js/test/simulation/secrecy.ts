// The invariants on what the servers get to see, through all resends and new rounds.

import { modInv } from 'bigint-mod-arith';
import type { Invariant } from './invariants.js';
import type { Sharing } from './jobs.js';
import type { Call, Exchange, Recording } from './recording.js';
import type { SimulatedServer } from './servers.js';
import { isSentFor } from './world.js';

interface Share {
  readonly server: SimulatedServer;
  readonly value: bigint;
}

export const secrecyInvariants: Record<string, Invariant> = {
  *'no secret is sent as it is'({ calls, exchanges }) {
    const sent = new Set(
      exchanges.flatMap(({ terms }) => terms.flatMap(({ base, exponent }) => [base, exponent])),
    );
    for (const { name, operands } of calls) {
      const exponents = operands.secretExponents.flatMap((y) => [y, -y, y >> 1n]);
      yield ![...operands.secretBases, ...exponents].some((value) => sent.has(value)) ||
        `a secret of ${name} was sent`;
    }
  },

  *'a sharing has k shares, and no server or operator gets two of them'(recording) {
    const { shares: k, group } = recording.history.options;
    if (k === 1) return;
    for (const call of recording.calls) {
      for (const sharing of call.operands.sharings) {
        for (const holders of setsThatOpen(sharing, call, group, k)) {
          // A server that gives a false name can make two of one operator look different.
          const isKnown = ({ server }: Share) =>
            !recording.troubles.some(
              (each) => each.kind === 'false name' && each.server === server,
            );
          const parties = holders.map((share) =>
            isKnown(share) ? share.server.operator : share.server,
          );
          yield new Set(parties).size === k ||
            `a secret of ${call.name} went to ${holders.map(({ server }) => server.name)}`;
        }
      }
    }
  },

  // The parts of one job may have a share in common, but never a whole term.
  *'no share is sent twice, except to its server in the same bytes'(recording) {
    if (recording.history.options.shares === 1) return;
    const firsts = new Map<bigint | string, Exchange>();
    const firstWith = (key: bigint | string, exchange: Exchange) =>
      firsts.get(key) ?? firsts.set(key, exchange).get(key)!;
    for (const exchange of recording.exchanges) {
      const { terms, call, server, bytes, sent } = exchange;
      for (const { base, exponent } of terms) {
        const isOpen = call?.operands.visibleExponents.some((y) => isSentFor(y, exponent));
        if (isOpen && call!.operands.visibleBases.includes(base)) continue;
        // The two shares of a challenge on a base are equal, and differ in their exponents' signs.
        const share = isOpen ? `${base} ${exponent < 0n}` : exponent;
        const isNew =
          firstWith(share, exchange).server === server &&
          firstWith(`${base} ${exponent}`, exchange).bytes === bytes;
        yield isNew || `${server.name} got a used share at ${sent.nowMs} ms`;
      }
    }
  },

  *'no mask serves two bases'(recording) {
    const { p } = recording.history.options.group;
    const secrets = new Set(recording.calls.flatMap(({ operands }) => operands.secretBases));
    if (secrets.size < 2) return;
    const blinded = blindedBases(recording);
    const masks = [...secrets].flatMap((x) => {
      const inverse = modInv(x, p);
      return blinded.map((w) => (w * inverse) % p);
    });
    yield new Set(masks).size === masks.length || 'two bases show the quotient of their secrets';
  },
};

function blindedBases({ calls, exchanges }: Recording): bigint[] {
  const bases = new Set(exchanges.flatMap(({ terms }) => terms.map(({ base }) => base)));
  for (const { operands } of calls) for (const base of operands.visibleBases) bases.delete(base);
  return [...bases];
}

/** Every set of up to k shares, from any of the call's rounds, that gives the secret. */
function* setsThatOpen(
  { side, secret, beside }: Sharing,
  { exchanges }: Call,
  { p, q }: { p: bigint; q: bigint },
  k: number,
): Iterable<Share[]> {
  const reduce = (value: bigint) => ((value % q) + q) % q;
  const shares = new Map<bigint, Share>();
  for (const { server, terms } of exchanges) {
    for (const { base, exponent } of terms) {
      const value = side === 'base' ? base : reduce(exponent);
      const belongs = side === 'base' ? isSentFor(beside, exponent) : base === beside;
      if (belongs) shares.set(value, { server, value });
    }
  }

  // The last share is the secret less the others, or the secret times the others.
  const all = [...shares.values()];
  function* extend(chosen: Share[], from: number, last: bigint): Iterable<Share[]> {
    const closing = shares.get(last);
    if (closing && !chosen.includes(closing)) yield [...chosen, closing];
    for (let index = from; index < all.length && chosen.length < k - 1; index++) {
      const { value } = all[index];
      const next = side === 'base' ? (last * value) % p : reduce(last - value);
      yield* extend([...chosen, all[index]], index + 1, next);
    }
  }
  yield* extend([], 0, secret);
  if (side === 'exponent') yield* extend([], 0, secret >> 1n);
}

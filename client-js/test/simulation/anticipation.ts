// A ballot whose page makes guesses, replaces them, and has some values refused, before the vote.

import { type Formula, later, nonce, type SecretHandle, secret, visible } from '../../src/index.js';
import type { Job } from './jobs.js';

export const anticipated = (selections: number): Job => ({
  isDraft: true,
  // The vote's own power, a code for each selection, and two powers of their product.
  latePowers: selections + 3,
  anticipates: true,
  async run(client, operands, options) {
    const { dice, group } = operands;
    const [key, [first, vote]] = [operands.base(false), operands.term('exponent')];
    const [voterKey, r, b, lateVote] = [operands.exponent(true), nonce(), nonce(), later()];
    const choices = Array.from(
      { length: selections },
      () => [later(), operands.base(true)] as const,
    );
    const values = new Map<SecretHandle, bigint>([[lateVote, vote], ...choices]);
    const k = secret(voterKey);
    const handles: Formula[] = choices.map(([choice]) => choice);
    const rho = handles.reduce((product, choice) => product.times(choice));
    const ballot = [
      visible(key).pow(r).times(visible(first).pow(lateVote)),
      ...[...handles, rho].map((base) => base.pow(k)),
      rho.pow(b),
    ];
    const draft = await client.draft({ ballot, r, b }, { ...options, anticipate: true });

    /** For some of the handles, the final value or a new secret. */
    const drawGuesses = () =>
      [...values].flatMap(([handle, final]) => {
        const other = () => (handle === lateVote ? operands.exponent(true) : operands.base(true));
        return dice.chance(0.3) ? [] : [[handle, dice.chance(0.6) ? final : other()] as const];
      });
    const refused = () => [...drawGuesses(), [later(), 1n] as const];
    const moves = {
      guess: () => void draft.anticipate(drawGuesses()),
      review: () => draft.anticipate(drawGuesses()),
      refusedGuess: async () => draft.anticipate(refused()),
      refusedVote: () => draft.complete(refused()),
      abortedVote: () => draft.complete(values, { signal: AbortSignal.abort() }),
    };

    return {
      async choose() {
        for (let left = dice.between(0, 4); left > 0; left--) {
          if (dice.chance(0.7)) await dice.pick([moves.guess, moves.review])();
          else
            await dice
              .pick([moves.refusedGuess, moves.refusedVote, moves.abortedVote])()
              .catch(() => {});
        }
      },
      async complete(hooks) {
        const { ballot: actual, ...witnesses } = await draft.complete(values, hooks);
        operands.secretExponents.push(witnesses.r, witnesses.b);
        const primes = choices.map(([, prime]) => prime);
        const product = primes.reduce((x, y) => (x * y) % group.p);
        const expected = [
          operands.product([key, witnesses.r], [first, vote]),
          ...[...primes, product].map((base) => operands.product([base, voterKey])),
          operands.product([product, witnesses.b]),
        ];
        return { actual, expected };
      },
    };
  },
});

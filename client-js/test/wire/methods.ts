// Every way to call the client, each with the results that it must give.

import { type Check, type Client, later, type Secret, secret, visible } from '../../src/index.js';
import { productOf, type WireTerm } from '../support/wire-format.js';

/** One use of a method. Each secret that it asks for has a handle of its own. */
export interface Use {
  readonly client: Client;
  readonly group: { readonly p: bigint; readonly q: bigint; readonly g: bigint };
  readonly check: Check;
  secretBase(): bigint;
  secretExponent(bits?: number): bigint;
  /** Comes between two calls. */
  pause(): Promise<void>;
}

export interface Method {
  /** What its requests to several servers say in their `secret` field. */
  readonly fields: readonly ('exponent' | 'base' | 'none')[];
  /** Whether a client that has the choice keeps it. */
  readonly isCheap?: boolean;
  /** Whether one server's help pays under every check. Default: true. */
  readonly suitsOneServer?: boolean;
  run(use: Use): Promise<{ actual: readonly bigint[]; expected: readonly bigint[] }>;
}

/** In a modulus of 256 bits, a secret of this length is split over the integers. */
const SHORT_BITS = 30;

const knownProducts = new Map<string, bigint>();

/** Most runs repeat the powers of another, so each is computed once. */
export function knownProductOf(terms: readonly WireTerm[], p: bigint): bigint {
  const numbers = [p, ...terms.flatMap(({ base, exponent }) => [base, exponent])];
  const key = numbers.map((number) => number.toString(16)).join();
  return knownProducts.get(key) ?? knownProducts.set(key, productOf(terms, p)).get(key)!;
}

const value = ({ group }: Use, ...pairs: [bigint, bigint][]) =>
  knownProductOf(
    pairs.map(([base, exponent]) => ({ base, exponent })),
    group.p,
  );

/** The first visible base lies outside the subgroup. */
function termsOf(use: Use, hidden: Secret, bits?: number): [bigint, bigint][] {
  const { p, q } = use.group;
  return [
    [p - 9n, q / 3n],
    [13n, q / 5n],
  ].map(([x, y]) => [
    hidden === 'base' || hidden === 'both' ? use.secretBase() : x,
    hidden === 'exponent' || hidden === 'both'
      ? use.secretExponent(bits)
      : bits
        ? BigInt.asUintN(bits, y)
        : y,
  ]);
}

function onLists(
  name: 'batchExp' | 'productExp' | 'fixedBaseExp',
  hidden: Secret,
  bits?: number,
): Method {
  return {
    fields: [hidden === 'both' ? 'exponent' : hidden],
    isCheap: bits !== undefined,
    suitsOneServer: name === 'batchExp',
    async run(use) {
      const terms = termsOf(use, hidden, bits);
      const [bases, exponents] = [terms.map(([x]) => x), terms.map(([, y]) => y)];
      const options = { secret: hidden, check: use.check, exponentBits: bits };
      if (name === 'fixedBaseExp') {
        const actual = await use.client.fixedBaseExp(bases[0], exponents, options);
        return { actual, expected: exponents.map((y) => value(use, [bases[0], y])) };
      }
      const actual = [await use.client[name](bases, exponents, options)].flat();
      const products = name === 'batchExp' ? terms.map((term) => [term]) : [terms];
      return { actual, expected: products.map((own) => value(use, ...own)) };
    },
  };
}

const lists = (['batchExp', 'productExp', 'fixedBaseExp'] as const).flatMap((name) =>
  (['exponent', 'base', 'both', 'none'] as const).map(
    (hidden) => [`${name}, secret '${hidden}'`, onLists(name, hidden)] as const,
  ),
);

function onFormulas(hidden: Secret, masks = 0): Method {
  const handle = (number: bigint, side: Secret) =>
    hidden === side || hidden === 'both' ? secret(number) : visible(number);
  return {
    fields: [hidden === 'none' ? 'none' : 'exponent'],
    async run(use) {
      if (masks > 0) {
        await use.client.prepare({ masks });
        await use.pause();
      }
      const terms = termsOf(use, hidden);
      const tree = terms.map(([x, y]) => handle(x, 'base').pow(handle(y, 'exponent')));
      return {
        actual: await use.client.evaluate(tree, { check: use.check }),
        expected: terms.map((term) => value(use, term)),
      };
    },
  };
}

const precompute: Method = {
  fields: ['exponent'],
  suitsOneServer: false,
  async run(use) {
    const bases = [use.group.g, 9n];
    const { exponent, powers } = (
      await use.client.precompute(bases, 2, { check: use.check })
    ).take();
    return { actual: powers, expected: bases.map((base) => value(use, [base, exponent])) };
  },
};

/** The README's example. Its completion is too short to be sent. */
const elGamal: Method = {
  fields: ['exponent'],
  async run(use) {
    const { g } = use.group;
    const [key, r, choice] = [9n, use.secretExponent(), use.secretExponent(1)];
    const [nonce, vote] = [secret(r), later({ bits: 1 })];
    const tree = [visible(g).pow(nonce), visible(key).pow(nonce).times(visible(g).pow(vote))];
    const draft = await use.client.draft(tree, { check: use.check });
    await use.pause();
    return {
      actual: await draft.complete([[vote, choice]]),
      expected: [value(use, [g, r]), value(use, [key, r], [g, choice])],
    };
  },
};

/** A later base under an early exponent, and an early secret base under a later exponent. */
const codes: Method = {
  fields: ['exponent'],
  async run(use) {
    const [x, y, prime, k] = termsOf(use, 'both').flat();
    const [latePrime, lateExponent] = [later(), later()];
    const tree = [latePrime.pow(k), secret(x).pow(lateExponent)];
    const draft = await use.client.draft(tree, { check: use.check });
    await use.pause();
    const values = new Map([
      [latePrime, prime],
      [lateExponent, y],
    ]);
    const expected = [value(use, [prime, k]), value(use, [x, y])];
    return { actual: await draft.complete(values), expected };
  },
};

/** The early job has nothing secret. */
const lateOnly: Method = {
  fields: ['exponent', 'none'],
  async run(use) {
    const [[[x, y]], choice, vote] = [termsOf(use, 'none'), use.secretExponent(), later()];
    const tree = [visible(x).pow(visible(y)), visible(9n).pow(vote)];
    const draft = await use.client.draft(tree, { check: use.check });
    await use.pause();
    return {
      actual: await draft.complete([[vote, choice]]),
      expected: [value(use, [x, y]), value(use, [9n, choice])],
    };
  },
};

export const methods: Record<string, Method> = {
  ...Object.fromEntries(lists),
  'batchExp of short secret exponents': onLists('batchExp', 'exponent', SHORT_BITS),
  'productExp of secret bases and short exponents': onLists('productExp', 'base', SHORT_BITS),
  precompute,
  'evaluate of secret exponents': onFormulas('exponent'),
  'evaluate of secret bases': onFormulas('base'),
  'evaluate of nothing secret': onFormulas('none'),
  'evaluate of both secret, with one stored mask': onFormulas('both', 1),
  'a draft of an ElGamal ciphertext': elGamal,
  'a draft with secret bases': codes,
  'a draft whose secrets are all late': lateOnly,
};

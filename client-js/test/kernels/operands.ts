// The moduli and residues that are hardest for a kernel of a given shape.

import type { Shape } from './raw-kernel.js';

export type RandomBits = (bits: number) => bigint;

/** Knuth's 64-bit linear congruence, which gives the same numbers in every engine. */
export function seededBits(seed: bigint): RandomBits {
  let state = seed;
  return (bits) => {
    let value = 0n;
    for (let drawn = 0; drawn < bits; drawn += 32) {
      state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
      value = (value << 32n) | (state >> 32n);
    }
    return BigInt.asUintN(bits, value);
  };
}

export const ones = (bits: number) => (1n << BigInt(bits)) - 1n;

export const longestModulus = (shape: Shape) => shape.maxLimbs * shape.limbBits - shape.spareBits;

/** Lengths around the first limbs, that fill some tiles or just overflow them, and those in use. */
export function edgeLengths(shape: Shape) {
  const { limbBits, spareBits, tile, maxLimbs } = shape;
  const limbEdges = [1, 2, 3, 4].flatMap((limbs) => [limbs * limbBits, limbs * limbBits + 1]);
  const tileEdges = [1, 2, 3, 8, maxLimbs / tile - 1]
    .map((tiles) => tiles * tile * limbBits - spareBits)
    .flatMap((bits) => [bits, bits + 1]);
  return [2, ...limbEdges, ...tileEdges, 2048, 3072, 4096, longestModulus(shape)];
}

/**
 * Numbers whose limbs are all ones or zero. Full limbs make the largest sums, and full ones beside
 * empty ones the largest differences: within a tile, and between the lower and the upper tiles.
 */
export function extremes({ limbBits, tile }: Shape, bits: number, random: RandomBits) {
  const limbs = Math.ceil(bits / limbBits);
  const patterns = [
    () => true,
    (limb: number) => limb % 2 === 0,
    (limb: number) => (limb % tile === 0) === limb < limbs / 2,
    (limb: number) => (limb % tile === tile - 1) !== limb < limbs / 2,
    () => random(1) === 1n,
  ];
  return patterns.map((isFull) => {
    let value = 0n;
    for (let limb = 0; limb < limbs; limb++) {
      if (isFull(limb)) value |= ones(limbBits) << BigInt(limb * limbBits);
    }
    return BigInt.asUintN(bits, value);
  });
}

/** Sets the lowest and the highest of so many bits. */
export const asModulus = (value: bigint, bits: number) => value | 1n | (1n << BigInt(bits - 1));

/** The least modulus of a length, a random one, and the extremes, of which one is the greatest. */
export function moduliOf(shape: Shape, bits: number, random: RandomBits) {
  return [0n, random(bits), ...extremes(shape, bits, random)].map((m) => asModulus(m, bits));
}

/** Values that a register may hold: anything below three times the modulus. */
export function residuesOf(shape: Shape, modulus: bigint, random: RandomBits) {
  const bits = modulus.toString(2).length;
  const bound = 3n * modulus;
  const drawn = [random(bits + 8) % bound, random(bits + 8) % bound];
  return [bound - 1n, 0n, 1n, modulus, ...drawn, ...extremes(shape, bits, random)];
}

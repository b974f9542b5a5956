import { bitLength, mod, toBigInt, twoToThe } from '../core/integers.js';
import type { KernelShape } from './kernel.js';
import { readPaddedWords, writeWords } from './words.js';

const BLOCK = 8;

/** How many limbs a kernel needs for a modulus, if it can serve it. */
export function limbsFor(shape: KernelShape, modulus: bigint): number | undefined {
  const { limbBits, spareBits, tile, mostLimbs } = shape;
  const limbs = tile * Math.ceil((bitLength(modulus) + spareBits) / (limbBits * tile));
  return modulus % 2n === 1n && modulus > 1n && limbs <= mostLimbs ? limbs : undefined;
}

/**
 * The layout of a kernel's registers under one modulus, and the constants of Montgomery's form.
 *
 * Memory is seen as 32-bit words, so limb i of lane j is words 4i + 2j and 4i + 2j + 1. No branch or
 * address here depends on a value; the engine's own conversions of a bigint may.
 */
export class MontgomeryForm {
  readonly limbs: number;
  readonly entryBytes: number;
  /** -1/m modulo a limb's radix. */
  readonly inverse: bigint;
  /** Four registers, with the same in both lanes: m, 1, R and R², the last two reduced. */
  readonly constants: Int32Array;
  private readonly modulus: bigint;
  private readonly limbBits: number;
  private readonly lowMask: number;
  private readonly highMask: number;
  /** A number on its way in or out, with room to read and write past its last limb. */
  private readonly words: Int32Array;
  /** Cancels the leading 1 of `readPaddedWords`. */
  private readonly unpadding: bigint;

  constructor(modulus: bigint, limbs: number, limbBits: number) {
    this.modulus = modulus;
    this.limbs = limbs;
    this.limbBits = limbBits;
    this.entryBytes = 8 * BLOCK * Math.ceil(limbs / BLOCK);
    this.lowMask = -1 >>> Math.max(32 - limbBits, 0);
    this.highMask = (1 << Math.max(limbBits - 32, 0)) - 1;
    this.words = new Int32Array((((limbs - 1) * limbBits) >> 5) + 3);
    this.unpadding = mod(-twoToThe(32 * this.words.length), modulus);

    // Newton's iteration doubles the correct bits, and an odd number is its own inverse modulo 8.
    const mask = twoToThe(limbBits) - 1n;
    const lowest = modulus & mask;
    let inverse = lowest;
    for (let bits = 3; bits < limbBits; bits *= 2)
      inverse = (inverse * (2n - lowest * inverse)) & mask;
    this.inverse = -inverse & mask;

    const shift = toBigInt(limbs * limbBits);
    const radix = (1n << shift) % modulus;
    const registerWords = this.entryBytes / 2;
    this.constants = new Int32Array(4 * registerWords);
    for (const [index, value] of [modulus, 1n, radix, (radix << shift) % modulus].entries()) {
      for (const lane of [0, 1])
        this.write(value, this.constants, index * registerWords + 2 * lane);
    }
  }

  /** Writes one lane, whose first word is `start`. Requires a value that the limbs hold. */
  write(value: bigint, memory: Int32Array, start: number): void {
    const { words, limbs, limbBits, lowMask, highMask } = this;
    writeWords(value, words);
    for (let limb = 0, at = start; limb < limbs; limb++, at += 4) {
      const word = (limb * limbBits) >> 5;
      const shift = (limb * limbBits) & 31;
      // A shift by 32 would do nothing, so it is made in two.
      memory[at] = ((words[word] >>> shift) | ((words[word + 1] << (31 - shift)) << 1)) & lowMask;
      memory[at + 1] =
        ((words[word + 1] >>> shift) | ((words[word + 2] << (31 - shift)) << 1)) & highMask;
    }
    words.fill(0);
  }

  /** The reduced value of the lane whose first word is `start`. */
  read(memory: Int32Array, start: number): bigint {
    const { words, limbs, limbBits } = this;
    for (let limb = 0, at = start; limb < limbs; limb++, at += 4) {
      const word = (limb * limbBits) >> 5;
      const shift = (limb * limbBits) & 31;
      words[word] |= memory[at] << shift;
      words[word + 1] |= ((memory[at] >>> (31 - shift)) >>> 1) | (memory[at + 1] << shift);
      words[word + 2] |= (memory[at + 1] >>> (31 - shift)) >>> 1;
    }
    const padded = readPaddedWords(words);
    words.fill(0);
    return (padded + this.unpadding) % this.modulus;
  }
}

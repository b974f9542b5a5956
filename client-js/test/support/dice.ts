/** Seeded choices, from Doty-Humphrey's generator sfc32. One seed gives several streams. */
export class Dice {
  private readonly state: Int32Array;

  constructor(seed: number, stream = 0) {
    this.state = Int32Array.of(0x9e3779b9, stream, seed, 1);
    for (let round = 0; round < 16; round++) this.word();
  }

  /** Uniform in [0, 1). */
  fraction(): number {
    return this.word() / 0x1_0000_0000;
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** Both ends are included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  /** A choice that is listed twice is twice as likely. */
  pick<const T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)];
  }

  /** Close to uniform in 2..bound-1. */
  number(bound: bigint): bigint {
    let value = 0n;
    for (let span = 1n; span <= bound << 16n; span <<= 32n) value += span * BigInt(this.word());
    return 2n + (value % (bound - 2n));
  }

  fill(bytes: Uint8Array): void {
    for (let index = 0; index < bytes.length; index++) bytes[index] = this.word();
  }

  private word(): number {
    const { state } = this;
    const sum = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + sum;
    return sum >>> 0;
  }
}

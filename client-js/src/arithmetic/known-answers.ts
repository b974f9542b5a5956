import { type Lanes, NOWHERE } from './contract.js';

/**
 * A short computation on two lanes, with its results by BigInt. It goes through every operation of
 * a kernel, and a wrong step in either lane reaches a result.
 */
export class KnownAnswers {
  private readonly operands: readonly bigint[];
  private readonly answers: readonly bigint[];

  constructor(modulus: bigint) {
    // Fractions of the modulus fill every limb.
    const [x, y] = [(13n * modulus) / 19n, (9n * modulus) / 29n];
    const times = (left: bigint, right: bigint) => (left * right) % modulus;
    const square = (value: bigint) => times(value, value);
    this.operands = [x, y];
    this.answers = [times(x, square(square(square(y)))), square(times(square(x), y))];
  }

  /** Cost: about ten multiplications, the conversions included. */
  areGivenBy(lanes: Lanes): boolean {
    const bank = lanes.newBank(7);
    const [one, loaded, scanned, selected, gathered, copied, product] = bank;
    const table = lanes.newTable(4);
    lanes.setOne(one);
    lanes.load(loaded, this.operands);
    lanes.scatterVarTime(table, [0, 1], one);
    lanes.scatterVarTime(table, [3, 2], loaded);
    lanes.scatterVarTime(table, [NOWHERE, 1], loaded);
    // The table now holds 1, y, y and x. Each comment below has the two lanes of a target.
    lanes.scan(scanned, table, 0, 4, [2, 3]); // y, x
    lanes.square(scanned, 2); // y⁴, x⁴
    lanes.select(selected, bank, 3, [2, 1]); // y⁴, y
    lanes.multiply(product, selected, scanned); // y⁸, x⁴y
    lanes.gatherVarTime(gathered, table, [3, 1]); // x, y
    lanes.copy(copied, gathered);
    lanes.multiply(product, product, copied); // xy⁸, x⁴y²
    return lanes.read(product, 2).every((value, lane) => value === this.answers[lane]);
  }
}

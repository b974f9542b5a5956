// A server's work, in the unit of the speed that it publishes: one power whose modulus and exponent
// have 3072 bits. Both the cutting of requests and the cost model count in it.

const UNIT_BITS = 3072;

/** A server computes this many powers side by side, so fewer take it no less time. */
export const LANES = 8;
/** What a term costs, against a power, if it shares its squarings or a table with others. */
export const SHARED_TERM = 1 / 5;

export function powersIn(modulusBits: number, exponentBits: number): number {
  const size = modulusBits / UNIT_BITS;
  return (size * size * exponentBits) / UNIT_BITS;
}

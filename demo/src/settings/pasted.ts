// Reads a number as it comes from a standard, a JSON file, source code or openssl.

import { fromDecimal, fromHex } from 'twinexp';
import { Failure, invalid } from '../failure';
import { shorten } from '../ui/format';

export type Radix = 'hex' | 'decimal';
type Letter = 'p' | 'q' | 'g';

/** `p =`, `"p":`, `const P: bigint =` or `The generator is:`, if all its words are names. */
const LABEL = /^[{\s]*(?:([a-z"'][\w"'. \t:]*)=|([a-z"'][\w"'. \t]*):)/i;
/** openssl prints a small number twice, as in `2 (0x2)`. */
const TWICE = /^\s*(\d+)\s*\((0x[\da-f]+)\)\s*$/i;
/** Spaces, quotes, a `+` between two strings, line continuations and invisible characters. */
const WRAPPING = /["'`]\s*\+\s*["'`]|[\s"'`“”‘’\\\u00ad\u200b]/g;

export interface Pasted {
  value: bigint;
  /** Whether its digits would make a decimal number too. */
  mayBeDecimal: boolean;
}

export function readPasted(letter: Letter, text: string, radix: Radix): Pasted {
  const unlabelled = withoutLabel(letter, text);
  const written = unlabelled
    .replace(TWICE, (both, decimal, hex) => (BigInt(decimal) === BigInt(hex) ? hex : both))
    .replace(WRAPPING, '')
    .replace(/n?[,;.]?\}?$/, '');
  const digits = /^[\da-f]{2}(:[\da-f]{2})+:?$/i.test(written)
    ? written.replaceAll(':', '')
    : written.replace(/^0x/i, '');
  if (!digits) throw invalid(letter, `Paste a number for the group's ${letter}.`);

  const stray = /[^\da-f]/iu.exec(digits)?.[0];
  if (stray) {
    const second = /^.*[g-z]["']?\s*[=:].*$/im.exec(unlabelled)?.[0].trim();
    const fault = second
      ? `holds more than just one number, as in “${shorten(second)}”`
      : `has “${stray}” in it, which is not a digit`;
    const advice = 'Paste one number in each box, in hexadecimal or decimal.';
    throw invalid(letter, `The box for ${letter} ${fault}. ${advice}`);
  }
  const mayBeDecimal = /^\d+$/.test(written);
  // A 0x or colons say that it is hex, whatever the setting says.
  if (radix === 'hex' || digits !== written) return { value: fromHex(digits), mayBeDecimal };
  if (mayBeDecimal) return { value: fromDecimal(digits), mayBeDecimal };
  const message = `The group's ${letter} has letters in it: set “Written in” to Hexadecimal.`;
  throw new Failure(message, { fields: ['radix', letter] });
}

function withoutLabel(letter: Letter, text: string): string {
  const [label = '', beforeEquals, beforeColon] = LABEL.exec(text) ?? [];
  const words = (beforeEquals ?? beforeColon)?.match(/\w+/g);
  if (!words?.every(isName)) return text;
  const named = words.findLast((word) => /^[pqg]$/i.test(word))?.toLowerCase() ?? letter;
  if (named === letter) return text.slice(label.length);
  throw invalid(letter, `The box for ${letter} holds a number that is labelled ${named}.`);
}

/** A label is dropped, so no word of it may be a number, or hold a piece of one. */
function isName(word: string): boolean {
  return /^\D/.test(word) && /[g-z]/i.test(word) && !/[\da-f]{8}/i.test(word);
}

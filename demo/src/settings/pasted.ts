// Reads a number as it comes from a standard, a JSON file, source code or openssl.

import { fromDecimal, fromHex } from 'twinexp';
import { Failure, invalid } from '../failure';
import { shorten } from '../ui/format';

export type Radix = 'hex' | 'decimal';
type Letter = 'p' | 'q' | 'g';

/** `p =`, `"p":`, `const P: bigint =` or `The generator is:`, if all its words are names. */
const LABEL = /^[{\s]*(?:([a-z"'][\w"'. \t:]*)=|([a-z"'][\w"'. \t-]*):)/i;
/** openssl prints a small number twice, as in `2 (0x2)`. */
const TWICE = /^\s*(\d+)\s*\((0x[\da-f]+)\)\s*$/i;
/** Spaces, quotes, a `+` between two strings, line continuations and invisible characters. */
const WRAPPING = /["'`]\s*\+\s*["'`]|[\s"'`“”‘’\\\u00ad\u200b]/g;
/** A form feed, or the footer of an RFC's page. */
const PAGE_BREAK = /\f|\[Page \d+\]/;
/** A PEM header, padding at the end, or a long run with capitals and small letters beyond hex. */
const BASE64 = /-----BEGIN|[\w+/]{2}==?["',\s]*$|(?=[\w+/]*[G-Z])(?=[\w+/]*[g-wyz])[\w+/]{40}/;

export interface Pasted {
  value: bigint;
  /** Whether its digits would make a decimal number too. */
  mayBeDecimal: boolean;
}

export function readPasted(letter: Letter, text: string, radix: Radix): Pasted {
  const written = withoutLabels(letter, text)
    .replace(TWICE, (both, decimal, hex) => (BigInt(decimal) === BigInt(hex) ? hex : both))
    .replace(WRAPPING, '')
    .replace(/n?[,;.]?\}?$/, '');
  const digits = /^[\da-f]{2}(:[\da-f]{2})+:?$/i.test(written)
    ? written.replaceAll(':', '')
    : written.replace(/^0x/i, '');
  if (!/^[\da-f]+$/i.test(digits)) throw invalid(letter, whyUnreadable(letter, text, digits));

  const mayBeDecimal = /^\d+$/.test(written);
  // A 0x or colons say that it is hex, whatever the setting says.
  if (radix === 'hex' || digits !== written) return { value: fromHex(digits), mayBeDecimal };
  if (mayBeDecimal) return { value: fromDecimal(digits), mayBeDecimal };
  const message = `The group's ${letter} has letters in it: set “Written in” to Hexadecimal.`;
  throw new Failure(message, { fields: ['radix', letter] });
}

function whyUnreadable(letter: Letter, text: string, digits: string): string {
  const box = `The box for ${letter}`;
  const advice = 'Paste one number in each box, in hexadecimal or decimal.';
  if (PAGE_BREAK.test(text)) {
    return `${box} has a page break in it. Delete the page's footer and the next page's header.`;
  }
  if (BASE64.test(text))
    return `${box} seems to hold base64, which the page does not read. ${advice}`;
  if (!digits) return `Paste a number for the group's ${letter}.`;
  const second = /^.*[g-z]["']?\s*[=:].*$/im.exec(withoutLabels(letter, text))?.[0].trim();
  if (second)
    return `${box} holds more than just one number, as in “${shorten(second)}”. ${advice}`;
  return `${box} has “${/[^\da-f]/iu.exec(digits)?.[0]}” in it, which is not a digit. ${advice}`;
}

/** There may be several, as in RFC 5114: “The hexadecimal value of the prime is: p =”. */
function withoutLabels(letter: Letter, text: string): string {
  const [label = '', beforeEquals, beforeColon] = LABEL.exec(text) ?? [];
  const words = (beforeEquals ?? beforeColon)?.match(/\w+/g);
  if (!words?.every(isName)) return text;
  const named = words.findLast((word) => /^[pqg]$/i.test(word))?.toLowerCase() ?? letter;
  if (named === letter) return withoutLabels(letter, text.slice(label.length));
  throw invalid(letter, `The box for ${letter} holds a number that is labelled ${named}.`);
}

/** A label is dropped, so no word of it may be a number, or hold a piece of one. */
function isName(word: string, index: number): boolean {
  const isArticle = word === 'a' && index > 0;
  return isArticle || (/^\D/.test(word) && /[g-z]/i.test(word) && !/[\da-f]{8}/i.test(word));
}

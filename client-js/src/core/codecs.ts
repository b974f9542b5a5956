// Each codec tests its text before the engine parses it: the engine's errors quote the value.

import { invalidInput, isIntegerIn, requireBigInt } from './errors.js';
import { bitLength, bytesFor, readMagnitude, toBigInt, writeMagnitude } from './integers.js';

const MAX_BYTES = 1 << 24;
/** The first or last line of a PEM, OpenPGP or SSH file. Its dashes are in the URL alphabet. */
const ARMOUR = /----\s?(BEGIN|END)\s/i;

/** Lower case, with no prefix and no leading zeros. */
export function toHex(value: bigint): string {
  return requireBigInt(value, 'The value').toString(16);
}

/**
 * Reads either case, a sign, `0x`, leading zeros and spaces around it. The digits may stand in
 * groups of whole bytes, on any number of lines: `FFFF FFFF` as in an RFC, `00:65` as from openssl.
 */
export function fromHex(text: string): bigint {
  const digits = joinHexGroups(requireText(text).trim());
  return parse(digits, /^([+-]?)(?:0x)?([0-9a-f]+)$/i, '0x', 'hexadecimal');
}

export function toDecimal(value: bigint): string {
  return requireBigInt(value, 'The value').toString(10);
}

/** Reads a sign, leading zeros and spaces around it. */
export function fromDecimal(text: string): bigint {
  return parse(requireText(text).trim(), /^([+-]?)([0-9]+)$/, '', 'decimal');
}

/** Unsigned and big-endian: `length` bytes, or else as few as hold it, and at least one. */
export function toBytes(value: bigint, length?: number): Uint8Array {
  if (requireBigInt(value, 'The value') < 0n) throw invalidInput('The value must not be negative.');
  const needed = bytesFor(bitLength(value));
  if (length !== undefined && !isIntegerIn(length, needed, MAX_BYTES)) {
    throw invalidInput(
      'The length must be a number of bytes that holds the value. Note that values.map(toBase64) ' +
        'passes each index as a length: write values.map((value) => toBase64(value)), as for toBytes.',
    );
  }
  return writeMagnitude(value, new Uint8Array(length ?? Math.max(needed, 1)));
}

/** Unsigned and big-endian. */
export function fromBytes(bytes: Uint8Array): bigint {
  if (Object.prototype.toString.call(bytes) !== '[object Uint8Array]') {
    throw invalidInput('The bytes must be a Uint8Array.');
  }
  return readMagnitude(bytes);
}

/** The padded, standard base64 of `toBytes`. */
export function toBase64(value: bigint, length?: number): string {
  return btoa(Array.from(toBytes(value, length), (byte) => String.fromCharCode(byte)).join(''));
}

/**
 * Reads the standard and the URL alphabet, padded or not and on any number of lines, as unsigned
 * big-endian bytes.
 */
export function fromBase64(text: string): bigint {
  if (ARMOUR.test(requireText(text))) {
    throw invalidInput(
      'The text is a PEM file, which holds a structure and not one number. Have openssl print ' +
        'its numbers (-text), and read each with fromHex.',
    );
  }
  const characters = text
    .split(/[\r\n]/)
    .map(joinBase64Groups)
    .join('');
  let binary = '';
  try {
    binary = atob(characters.replace(/-/g, '+').replace(/_/g, '/'));
  } catch {
    // Refused below, as an empty text is.
  }
  if (binary === '') throw invalidInput('The text is not base64.');
  return readMagnitude(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
}

function requireText(text: unknown): string {
  if (typeof text !== 'string') throw invalidInput('The text must be a string.');
  return text;
}

/** Half a byte is refused, since `1:2` and `1 2` could each be 0x12 or 0x0102. */
function joinHexGroups(text: string): string {
  const byColons = text.includes(':');
  const groups = text.split(byColons ? ':' : /\s+/).map((group) => group.trim());
  const isWhole = (group: string, index: number) =>
    byColons ? group.length === 2 : index === 0 || group.length % 2 === 0;
  if (!groups.every(isWhole)) {
    throw invalidInput('The text is not a hexadecimal number: its groups are not whole bytes.');
  }
  return groups.join('');
}

/** A space inside a group of four is a word break, or a `+` that a URL has lost. */
function joinBase64Groups(line: string): string {
  const groups = line.trim().split(/\s+/);
  if (groups.slice(0, -1).some((group) => group.length % 4 !== 0)) {
    throw invalidInput('The text is not base64: it has a space inside a group of four characters.');
  }
  return groups.join('');
}

function parse(text: string, pattern: RegExp, prefix: string, kind: string): bigint {
  const match = pattern.exec(text);
  if (!match) throw invalidInput(`The text is not a ${kind} number.`);
  const magnitude = toBigInt(prefix + match[2]);
  return match[1] === '-' ? -magnitude : magnitude;
}

import { expect, test } from '@playwright/test';
import { groups } from 'twinexp';
import { readPasted } from '../../src/settings/pasted';
import { RFC_5114 } from '../support/rfc5114';

const { p } = groups.modp1024;
const hex = p.toString(16);
const asInRfc = hex.toUpperCase().replace(/.{8}/g, '$& ').replace(/.{54}/g, '$&\r\n   ');
const bytes = `00${hex}`.match(/../g)!.join(':');

test('a number may be pasted as standards, JSON, code and openssl print it', () => {
  for (const [radix, text] of [
    ['hex', asInRfc],
    ['hex', `Its hexadecimal value is:\n\n${asInRfc}`],
    ['hex', `  "p": "${hex}",`],
    ['hex', `"${hex}",`],
    ['hex', `p = ${hex}`],
    ['hex', `export const P_1024: bigint = 0x${hex}n;`],
    ['hex', `"${hex.slice(0, 99)}" +\n  "${hex.slice(99)}";`],
    ['hex', bytes],
    ['hex', bytes.slice(3)],
    ['hex', `prime:\n    ${bytes.replace(/.{45}/g, '$&\n    ')}`],
    ['decimal', `${p}`.replace(/.{60}/g, '$&\\\n')],
    ['decimal', `{"p": "${p}"}`],
    ['decimal', `0x${hex}`],
  ] as const) {
    expect(readPasted('p', text, radix).value, text).toBe(p);
  }
  for (const text of ['generator: 2 (0x2)', 'The generator is: 2.']) {
    expect(readPasted('g', text, 'hex').value, text).toBe(2n);
  }
});

test('no digit is dropped, whatever follows a number', () => {
  for (const first of [asInRfc, hex, `0x${hex}`, `${p}`, `p = ${hex}`, bytes, 'fb', '23']) {
    for (const gap of ['\n', '\r\n\r\n', ' ', ', ']) {
      for (const second of ['The generator is: 2.', 'q = 11', '"g": "2"', 'p = 11']) {
        const text = first + gap + second;
        expect(() => readPasted('p', text, 'hex'), text).toThrow('more than just one number');
      }
    }
  }
  expect(() => readPasted('p', `${hex}q = 11`, 'hex')).toThrow('more than just one number');
  expect(() => readPasted('g', '5 (0x2)', 'hex')).toThrow('not a digit');
  expect(() => readPasted('p', `q = ${hex}`, 'hex')).toThrow('labelled q');
});

test('RFC 5114 is read with its lead-ins and labels', () => {
  const [prime, order] = (['p', 'q'] as const).map(
    (letter) => readPasted(letter, RFC_5114[letter], 'hex').value,
  );
  expect([prime!.toString(2).length, order!.toString(2).length]).toEqual([1024, 160]);
  expect((prime! - 1n) % order!).toBe(0n);
});

test('a page break and base64 are named as the cause', () => {
  const footer = 'Lepinski & Kent      Informational      [Page 4]';
  for (const gap of [`\n${footer}\n`, '\n\f\nRFC 5114   Additional Diffie-Hellman Groups\n']) {
    const text = hex.slice(0, 96) + gap + hex.slice(96);
    expect(() => readPasted('p', text, 'hex'), text).toThrow('page break');
  }
  const [base64, url] = (['base64', 'base64url'] as const).map((form) =>
    Buffer.from(hex, 'hex').toString(form),
  );
  for (const text of [
    base64!,
    url!,
    `"p": "${base64}",`,
    'Ag==',
    `-----BEGIN DH PARAMETERS-----\nMIGH`,
  ]) {
    expect(() => readPasted('p', text, 'hex'), text).toThrow('base64');
  }
  expect(() => readPasted('p', `0x${hex.toUpperCase()}L`, 'hex')).toThrow('“L” in it');
});

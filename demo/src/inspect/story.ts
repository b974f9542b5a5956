// The words that explain each step of one outsourced power, to someone who knows no protocol.

import type { Protocol } from '../protocol';
import type { Line, Purpose, Role } from './steps';

export const ROLES: Record<Role, string> = {
  public: 'sent as it is, for the server to read',
  share: 'one of the random numbers that add up to a secret; with one missing, they say nothing',
  mask: 'a random factor that has nothing to do with the secret',
  masked: 'the secret times a mask, which looks just as random',
  answer: 'what the server sent back',
  altered: 'the answer that the simulated lie changed',
  wrong: 'an answer that the server really got wrong',
};

export const TITLES: Record<Purpose, string> = {
  mask: 'Make a mask',
  'mask check': 'Check the mask',
  power: 'Compute the power',
  unmask: 'Take the mask off',
  check: 'Check the answers',
  help: 'Ask the one server',
};

/** Under verification the servers work on half of each exponent. Masks are always verified. */
function isHalved(purpose: Purpose, { secret, check }: Protocol): boolean {
  return secret !== 'none' && (check === 'verify' || purpose === 'mask');
}

const CHECK =
  'The same work again, under a secret random weight, and hidden afresh. The browser ' +
  'raises the answers above to that weight, and both must agree. A liar would have to guess the weight.';

export function describeStep(purpose: Purpose, protocol: Protocol): string {
  const { secret, check } = protocol;
  const texts: Record<Purpose, string> = {
    mask:
      'The browser draws a secret a. Each server raises a public constant h to its share of a, so ' +
      'none learns the result. That result is the mask for your base, and is always verified.',
    power: describePower(protocol),
    unmask:
      'The mask is raised to your exponent along with the base. So the servers also raise h to ' +
      '−a times your exponent, and multiplying by that cancels it.',
    'mask check': CHECK,
    check: CHECK,
    help: describeHelp(protocol),
  };
  const sentences = [texts[purpose]];
  if (['mask', 'power'].includes(purpose) && isHalved(purpose, protocol)) {
    sentences.push(
      'For verification the exponent is halved first, rounding down. The browser squares the ' +
        'answer, which wipes out a flipped sign, and multiplies by the base once more if the ' +
        'exponent is odd.',
    );
  }
  if (typeof check === 'object' && secret !== 'none' && ['power', 'unmask'].includes(purpose)) {
    sentences.push(
      'The real item travels among decoys that look the same, and whose answers must multiply to 1.',
    );
  }
  return sentences.join(' ');
}

function describePower({ secret, check }: Protocol): string {
  switch (secret) {
    case 'exponent':
      return 'Each server raises the base to its share of your exponent. The answers multiply to the power.';
    case 'base':
      return (
        'The last server gets your base times some masks. Each other server gets one of those masks ' +
        'and the negated exponent. The masks cancel when the answers are multiplied.'
      );
    case 'both':
      return 'All servers get your base times the mask. Each raises it to its share of your exponent.';
    case 'none':
      return check === 'none'
        ? 'Nothing is hidden and nothing is checked. One server reads your number, and no other is asked.'
        : 'Nothing is hidden. All servers read your number, and the browser compares their answers.';
  }
}

function describeHelp({ secret, check }: Protocol): string {
  const ofBase =
    secret === 'base' || secret === 'both'
      ? ' It sees your base only times a mask, which the browser makes and takes off by itself.'
      : '';
  if (secret === 'none' || secret === 'base') {
    const exponent =
      check === 'verify' ? 'the exponent, which is halved for verification,' : 'the exponent';
    return `The server reads ${exponent} and computes the power.${ofBase}`;
  }
  return (
    'One server gets no share. It raises the base to powers of two, the same for every secret, ' +
    'which is most of the work. The browser verifies that table, and combines its entries by the ' +
    `digits of your exponent.${ofBase}`
  );
}

/** What a line's numbers come to, once they are put together. */
export function meaningOf(
  line: Line,
  purpose: Purpose,
  protocol: Protocol,
  number: bigint,
): string {
  const { operand, item, isNeutral, joined } = line;
  const halved = isHalved(purpose, protocol);
  const isShared = line.numbers.some((each) => each?.role === 'share' || each?.role === 'mask');
  if (line.numbers.includes(undefined) || (isShared && !joined)) return '';
  if (!joined) return describeOpen(line, purpose, protocol);

  if (item !== undefined && isNeutral) {
    if (operand === 'answer') return joined.value === 1n ? 'as it must be' : 'not 1, so a lie';
    const realIsNeutral = number === (protocol.secret === 'base' ? 1n : 0n);
    return realIsNeutral ? 'a decoy, or the real item' : 'a decoy';
  }
  if (operand === 'answer') return '';
  if (purpose === 'check' || purpose === 'mask check') {
    return operand === 'base' ? 'your number to the weight' : 'an earlier sum times the weight';
  }
  if (purpose === 'mask') return 'half of a';
  if (purpose === 'unmask') return `${halved ? 'half of ' : ''}−a times your number`;
  return halved && operand === 'exponent' ? 'half of your number, rounded down' : 'your number';
}

function describeOpen({ operand, numbers }: Line, purpose: Purpose, protocol: Protocol): string {
  if (operand === 'answer') {
    if (protocol.secret !== 'none') return '';
    if (numbers.length === 1) return 'taken on trust';
    return new Set(numbers.map((each) => each?.value)).size === 1 ? 'they agree' : 'they differ';
  }
  if (operand === 'exponent') {
    if (protocol.secret === 'none') return 'your number, in the clear';
    return `${isHalved(purpose, protocol) ? 'half of ' : ''}the public exponent`;
  }
  if (protocol.secret !== 'both') return 'the public base';
  return numbers[0]?.role === 'masked' ? 'your base times the mask' : 'the constant h';
}

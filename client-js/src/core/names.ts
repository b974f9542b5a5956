// The names of options. A misspelt one would silently take its default, which may be a leak.

import leven from 'leven';
import { invalidInput, type TwinexpError } from './errors.js';

/** Refuses a near miss of a known name. An unrelated key passes, so one object can serve two uses. */
export function refuseNearMisses<Options extends object>(
  given: Options | undefined,
  known: readonly string[],
  refuse: (message: string) => TwinexpError = invalidInput,
): Partial<Options> {
  const options = typeof given === 'object' && given !== null ? given : {};
  for (const name of Object.keys(options).filter((key) => !known.includes(key))) {
    const meant = known.find((candidate) => isNear(name, candidate));
    if (meant) throw refuse(`${name} is not an option here. Did you mean ${meant}?`);
  }
  return options;
}

/** Refuses every name that is not known. */
export function refuseUnknown<Options extends object>(
  given: Options | undefined,
  known: readonly string[],
): Partial<Options> {
  const options = given ?? {};
  if (typeof options !== 'object') {
    const hint =
      typeof options === 'number' ? ' Note that map passes an index in their place.' : '';
    throw invalidInput(`The options must be an object.${hint}`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw invalidInput(`${unknown} is not an option here. The options are: ${known.join(', ')}.`);
  }
  return options;
}

/** Case and separators aside, two slips apart: one in a short name, where two make another word. */
function isNear(...names: [string, string]): boolean {
  const [left, right] = names.map((name) => name.toLowerCase().replace(/[-_ ]/g, ''));
  const isShuffled = [...left].sort().join() === [...right].sort().join();
  return leven(left, right) <= (isShuffled || Math.max(left.length, right.length) > 5 ? 2 : 1);
}

import { invalidInput, type TwinexpError } from './errors.js';

/** Refuses an option that is not known. A misspelt one would take its default, which may be a leak. */
export function refuseUnknown<Options extends object>(
  given: Options | undefined,
  known: readonly string[],
  refuse: (message: string) => TwinexpError = invalidInput,
): Partial<Options> {
  const options = given ?? {};
  if (typeof options !== 'object') {
    const hint =
      typeof options === 'number' ? ' Note that map passes an index in their place.' : '';
    throw refuse(`The options must be an object.${hint}`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw refuse(`${unknown} is not an option here. The options are: ${known.join(', ')}.`);
  }
  return options;
}

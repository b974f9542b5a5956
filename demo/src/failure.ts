// Why a run failed, in the visitor's words, with the settings and the servers that are at fault.

import type { SettingName } from './settings/names';

export interface Blame {
  /** More than one where the page cannot tell which it was. */
  urls: string[];
  fault: 'silent' | 'missing' | 'refused' | 'wrong';
}

export interface Causes {
  fields?: SettingName[];
  blame?: Blame;
}

export class Failure extends Error {
  readonly causes: Causes;

  constructor(message: string, causes: Causes = {}) {
    super(message);
    this.causes = causes;
  }
}

export function invalid(field: SettingName, message: string): Failure {
  return new Failure(message, { fields: [field] });
}

/** Two computations of the same number disagree, though the client accepted both. */
export class Mismatch extends Error {}

export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure(error instanceof Error ? error.message : String(error));
}

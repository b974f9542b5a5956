import { TwinexpError } from '../core/errors.js';

/** Only a check throws it, and no page ever gets hold of one. So no hook's error can pass for a lie. */
export class FailedCheck extends TwinexpError {
  constructor(cause: string) {
    super('CHECK_FAILED', `A server gave a wrong answer: ${cause}.`);
  }
}

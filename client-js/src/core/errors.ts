export type ErrorCode =
  'INVALID_INPUT' | 'INVALID_CONFIG' | 'UNREACHABLE' | 'REJECTED' | 'BAD_RESPONSE' | 'CHECK_FAILED';

const MAX_EXPONENT_BITS = 1 << 20;

/** Every failure but an abort. It holds no secret and no share, so it may be logged whole. */
export class TwinexpError extends Error {
  override readonly name = 'TwinexpError';
  readonly code: ErrorCode;
  /** The URL of the server at fault, where that is known. */
  readonly server: string | undefined;
  /** The HTTP status, if that server sent one. */
  readonly status: number | undefined;

  constructor(code: ErrorCode, message: string, source?: { server: string; status?: number }) {
    super(message);
    this.code = code;
    this.server = source?.server;
    this.status = source?.status;
  }
}

export function invalidInput(message: string): TwinexpError {
  return new TwinexpError('INVALID_INPUT', message);
}

export function invalidConfig(message: string): TwinexpError {
  return new TwinexpError('INVALID_CONFIG', message);
}

export function requireBigInt(value: unknown, name: string): bigint {
  if (typeof value !== 'bigint') throw invalidInput(`${name} must be a bigint.`);
  return value;
}

export function requireBits(bits: unknown, name: string): number {
  if (!isIntegerIn(bits, 1, MAX_EXPONENT_BITS)) {
    throw invalidInput(`${name} must be a whole number in 1..${MAX_EXPONENT_BITS}.`);
  }
  return bits;
}

export function isIntegerIn(value: unknown, least: number, most: number): value is number {
  return Number.isInteger(value) && (value as number) >= least && (value as number) <= most;
}

// The public types.

import type { TwinexpError } from './errors.js';

export interface Group {
  /** The prime modulus. */
  readonly p: bigint;
  /** An odd prime that divides p-1. */
  readonly q?: bigint | undefined;
  /** A generator: of the subgroup of order q, if q is named. */
  readonly g?: bigint | undefined;
}

/** Which operands the servers must not learn. */
export type Secret = 'exponent' | 'base' | 'both' | 'none';

/**
 * How a wrong answer is caught. `'verify'` misses one with probability 2^-64 at most, and
 * c challenges with probability 1/(c+1).
 */
export type Check = 'verify' | { readonly challenges: number } | 'none';

/** A base URL, alone or with headers for that server only. */
export type Server =
  string | URL | { readonly url: string | URL; readonly headers?: HeadersOption };

/** A function is asked for each request, and once more with `refused: true` after a 401. */
export type HeadersOption =
  | Record<string, string>
  | ((request: { refused: boolean }) => Record<string, string> | Promise<Record<string, string>>);

export interface ConnectionOptions {
  /** The time for one request, with its resends and the waits between them. Default: 60,000. */
  timeoutMs?: number | undefined;
  /** Allows plain HTTP beyond loopback. Whoever reads both links then learns the secrets. */
  allowInsecureHttp?: boolean | undefined;
  /** Hears of each HTTP request as it leaves, resends and descriptions too. */
  onRequest?: ((request: SentRequest) => void) | undefined;
}

/** One HTTP request. It holds no operand, so it may be logged whole. */
export interface SentRequest {
  /** The URL of its server, as in an error. */
  readonly server: string;
  readonly method: 'GET' | 'POST';
  readonly url: string;
  readonly bytesSent: number;
  /** The HTTP status, once all of the answer is in, or undefined if it never is. It never rejects. */
  readonly status: Promise<number | undefined>;
}

export interface LocalOptions {
  group: Group;
  /** Default: `'auto'`, which is the WebAssembly kernel where it runs, and else BigInt. */
  arithmetic?: 'auto' | 'wasm' | 'bigint' | undefined;
}

export interface ClientOptions extends LocalOptions, ConnectionOptions {
  /** Up to eight, each with an operator of its own. One alone speeds up fewer kinds of work. */
  servers: readonly Server[];
  /** How many servers share each secret, and must collude to learn it. Default: all. The rest are spares. */
  shares?: number | undefined;
  /** `'when-faster'` computes a job here where that is quicker, and implies `fallback: 'local'`. */
  outsource?: 'always' | 'when-faster' | undefined;
  /** Hears of each lie, and of each outage that a call survives. Giving it lets a call go on after a lie. */
  onServerFault?: ((error: TwinexpError) => void) | undefined;
  /**
   * The time in which the servers must answer all of a call. After that the call is `UNREACHABLE`,
   * or goes on locally. Default: by the call's size, from 3 s for a completion and 60 s for others.
   */
  deadlineMs?: number | undefined;
  /** Goes on locally after any outage, as a completion always does. After a lie, only with `onServerFault`. */
  fallback?: 'local' | undefined;
  intercept?: Intercept | undefined;
}

/** The options that every call takes. */
export interface Hooks {
  /** Takes the place of the client's `deadlineMs` for this call. */
  deadlineMs?: number | undefined;
  signal?: AbortSignal | undefined;
  /** `done` rises to `total`, the number of exponents or formulas, and reaches it on success. */
  onProgress?: ((done: number, total: number) => void) | undefined;
  /** Called once, just before the call succeeds. */
  onStatistics?: ((statistics: Statistics) => void) | undefined;
}

export interface PrecomputeOptions extends Hooks {
  /** Default: `'verify'`. */
  check?: Check | undefined;
  /** A public bound on the length of secret exponents. Default: the length of q, or else of p. */
  exponentBits?: number | undefined;
}

export interface EvaluateOptions extends PrecomputeOptions {
  /**
   * States that every secret base has order q. A secret base with a secret exponent needs it,
   * unless p is a safe prime.
   */
  baseInSubgroup?: boolean | undefined;
}

export interface DraftOptions extends EvaluateOptions {
  /**
   * Keeps the completion in the page, where `draft.anticipate` computes it while the voter chooses.
   * A device that would need over three seconds for all of it makes an ordinary draft instead.
   */
  anticipate?: boolean | undefined;
}

export interface CallOptions extends EvaluateOptions {
  secret: Secret;
}

export interface PrepareOptions extends Hooks {
  /** How many masks the client should hold. A call uses up one for each secret base. Default: 0. */
  masks?: number | undefined;
}

/** A product of powers that is yet to be computed. It is immutable, and shows no value. */
export interface Formula {
  readonly kind: 'visible' | 'secret' | 'power' | 'product';
  /** Takes a handle, or a bare bigint, which is a secret that is used just here. */
  pow(exponent: Formula | bigint): Formula;
  times(factor: Formula): Formula;
  over(divisor: Formula): Formula;
}

/** A number that no server may learn. It can be a base, a factor or an exponent. */
export interface SecretHandle extends Formula {
  readonly kind: 'secret';
}

/** A formula, or arrays and plain objects of them. */
export type Tree = Formula | readonly [] | readonly Tree[] | { readonly [key: string]: Tree };

/** A tree of values whose form is not known. */
export type Values = bigint | Values[] | { [key: string]: Values };

/** The same tree, with a bigint for each formula. A handle that stands alone gives its own value. */
export type Evaluated<T> = Tree extends T
  ? Values
  : T extends Formula
    ? bigint
    : { -readonly [Key in keyof T]: Evaluated<T[Key]> };

/** What one call cost. The three times add up to the time that it took. */
export interface Statistics {
  /** HTTP requests that carried powers, and the bytes of their bodies. Resends count. */
  requests: number;
  bytesSent: number;
  bytesReceived: number;
  /** How many of those requests had to follow each other: one for each round, or more if it is cut. */
  roundTrips: number;
  /** This thread's work on blinding and encoding. */
  blindingMs: number;
  waitingMs: number;
  /** This thread's work on decoding, checking and unblinding, and on computing locally. */
  checkingMs: number;
  /** Whether the local fallback gave the results. */
  fellBack: boolean;
  /** What this thread computed on. */
  arithmetic: 'wasm-fma' | 'wasm' | 'bigint';
  /** What the cost model expected of each way. Absent where there was no choice to make. */
  forecast?: { localMs: number; outsourcedMs: number };
}

/** A tree of which all is computed that does not wait for the vote. It shows no value. */
export interface Draft<Result> {
  /** Whether `complete` has accepted its values. Until then the vote may change freely. */
  readonly spent: boolean;
  /**
   * Takes the page's present guess for any `later` handles, and computes ahead with it. A guess
   * never leaves the device. It throws at once without the option `anticipate`, on a spent draft,
   * and for a value that `complete` would refuse. The promise resolves when nothing is left to do
   * for now, and never rejects.
   */
  anticipate(values: Iterable<readonly [SecretHandle, bigint]>): Promise<void>;
  /**
   * Takes a value for each `later` handle, and gives what `evaluate` would. It works once: another
   * ballot needs another draft. A call that is refused spends nothing.
   */
  complete(values: Iterable<readonly [SecretHandle, bigint]>, options?: Hooks): Promise<Result>;
}

export interface Client {
  /** Computes what does not depend on the tree's `later` handles, while the voter reads. */
  draft<T extends Tree>(tree: T, options?: DraftOptions): Promise<Draft<Evaluated<T>>>;
  /** Computes all formulas of a tree in one call, with one check: all results or none. */
  evaluate<T extends Tree>(tree: T, options?: EvaluateOptions): Promise<Evaluated<T>>;
  /** Does ahead of time what a later call would wait for: connections, preflights and masks. */
  prepare(options?: PrepareOptions): Promise<void>;
  /** bases[i]^exponents[i] mod p, for each i. */
  batchExp(
    bases: readonly bigint[],
    exponents: readonly bigint[],
    options: CallOptions,
  ): Promise<bigint[]>;
  /** The product of bases[i]^exponents[i] mod p. */
  productExp(
    bases: readonly bigint[],
    exponents: readonly bigint[],
    options: CallOptions,
  ): Promise<bigint>;
  /** base^exponents[i] mod p, for each i. */
  fixedBaseExp(base: bigint, exponents: readonly bigint[], options: CallOptions): Promise<bigint[]>;
  /** Draws `count` secret exponents and raises each of the public bases to each of them. */
  precompute(bases: readonly bigint[], count: number, options?: PrecomputeOptions): Promise<Pool>;
}

/** A client with no servers. It needs no options: `secret` is `'both'` unless it is given. */
export interface Local extends Client {
  batchExp(
    bases: readonly bigint[],
    exponents: readonly bigint[],
    options?: Partial<CallOptions>,
  ): Promise<bigint[]>;
  productExp(
    bases: readonly bigint[],
    exponents: readonly bigint[],
    options?: Partial<CallOptions>,
  ): Promise<bigint>;
  fixedBaseExp(
    base: bigint,
    exponents: readonly bigint[],
    options?: Partial<CallOptions>,
  ): Promise<bigint[]>;
}

export interface Pool {
  /** The entries that are left. */
  readonly size: number;
  /** Gives out an entry and forgets it. Throws when none is left. */
  take(): PoolEntry;
}

export interface PoolEntry {
  readonly exponent: bigint;
  /** In the order of the bases. */
  readonly powers: bigint[];
}

/** The last name of a server's POST route. */
export type Route = 'batch' | 'product' | 'fixed-base' | 'evaluate';

/** One request, as its server reads it. */
export interface ServerRequest {
  /** An index into `servers`. */
  readonly server: number;
  readonly route: Route;
  readonly modulus: bigint;
  /** A fixed-base request has one. */
  readonly bases: readonly bigint[];
  readonly exponents: readonly bigint[];
  /** On the route `evaluate` only: each result's terms, as indexes of a base and an exponent. */
  readonly outputs?: readonly (readonly (readonly [base: number, exponent: number])[])[];
}

/**
 * Stands between the client and its servers, for audits, tests and demonstrations. `send` gives
 * the server's results (one for a product); what the function returns is checked in their place.
 * It sees the shares of all servers, which together are the secret: never log them.
 */
export type Intercept = (
  request: ServerRequest,
  send: () => Promise<bigint[]>,
) => Promise<readonly bigint[]>;

export interface ServerInfo {
  readonly version: string;
  readonly operator: string;
  readonly backend: string;
  readonly limits: Limits;
  /** The routes that it computes, of those that this client knows. */
  readonly routes: readonly Route[];
}

export interface Limits {
  readonly modulusBits: number;
  readonly operandBits: number;
  readonly items: number;
  readonly bodyBytes: number;
  readonly workSeconds: number;
  /** The server's estimate for one power with a modulus and an exponent of 3072 bits. */
  readonly secondsPerPower: number;
}

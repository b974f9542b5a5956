/** What a client's options say about its servers. They are read into this once. */
export interface Policy {
  /** The servers' URLs, in the caller's order. */
  readonly servers: readonly string[];
  /** How many of them take part in each round. It never changes. */
  readonly shares: number;
  /** When a job is sent: always, if that leaves the page less to do, or if the result comes sooner. */
  readonly sendsWhen: 'always' | 'less work' | 'less time';
  /** Whether any call may go on locally after a fault. A completion always may. */
  readonly hasFallback: boolean;
  /** Whether a job waits for its servers only twice as long as local work would take. */
  readonly givesUpEarly: boolean;
  /** Whether the caller hears of faults. Only then may a call go on after a lie. */
  readonly hasListener: boolean;
}

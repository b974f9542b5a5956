/** What a run of batch, product or fixed base depends on, apart from its servers. */
export const POWERS_SETTINGS = [
  'group',
  'radix',
  'p',
  'q',
  'g',
  'operation',
  'n',
  'bits',
  'repeats',
  'secret',
  'check',
  'c',
] as const;

/** The visitor's own secrets, which never go into the address. */
export const PRIVATE_SETTINGS = ['number', 'vote'] as const;

export const SERVER_SETTINGS = ['server1', 'server2', 'server3', 'server4'] as const;
export type ServerSetting = (typeof SERVER_SETTINGS)[number];

/** The name of a field in index.html, which also holds its default and its choices. */
export type SettingName =
  | (typeof POWERS_SETTINGS | typeof PRIVATE_SETTINGS | typeof SERVER_SETTINGS)[number]
  | 'work'
  | 'selections'
  | 'shares'
  | 'insecure'
  | 'preset'
  | 'faulty'
  | 'cheat'
  | 'outage'
  | 'device';

export const SERVER_SETTINGS = ['server1', 'server2', 'server3', 'server4'] as const;
export type ServerSetting = (typeof SERVER_SETTINGS)[number];

/** The name of a field in index.html, which also holds its default and its choices. */
export type SettingName =
  | ServerSetting
  | 'group'
  | 'radix'
  | 'p'
  | 'q'
  | 'g'
  | 'operation'
  | 'n'
  | 'bits'
  | 'repeats'
  | 'secret'
  | 'check'
  | 'c'
  | 'number'
  | 'work'
  | 'selections'
  | 'shares'
  | 'insecure'
  | 'preset'
  | 'faulty'
  | 'cheat'
  | 'outage'
  | 'device';

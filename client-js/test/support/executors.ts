// A client on each executor, and on each way to it.

import { type ClientOptions, createLocal } from '../../src/index.js';
import { safeGroup } from './groups.js';
import { withMocks } from './mock.js';
import { pretendPrice, takeAllHelp } from './spies.js';

const SERVERS = {
  createLocal: 0,
  'the fallback': 2,
  'one server': 1,
  'one server that is not worth asking': 1,
  'two servers': 2,
  'three of four servers': 4,
};

export type ExecutorName = keyof typeof SERVERS;
export const executors = Object.keys(SERVERS) as ExecutorName[];

export async function withExecutor(name: ExecutorName, given: Partial<ClientOptions> = {}) {
  pretendPrice(1e-6);
  if (name === 'one server') takeAllHelp();
  const { group = safeGroup } = given;
  if (name === 'createLocal') return { client: createLocal({ group }), mocks: [] };
  const options: Partial<ClientOptions> = {
    ...(name === 'the fallback' && { fallback: 'local' }),
    ...(name === 'three of four servers' && { shares: 3 }),
  };
  const { client, mocks } = await withMocks({ ...options, ...given }, SERVERS[name]);
  if (name === 'the fallback') {
    mocks[0].beBusy();
    await client.prepare();
  }
  return { client, mocks };
}

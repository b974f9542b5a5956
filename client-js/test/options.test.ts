// The names of options, and other slips that people make.

import { describe, expect, test } from 'vitest';
import { FamodulusClient } from '../src/famodulus.js';
import {
  createClient,
  createLocal,
  defineGroup,
  getServerInfo,
  isMember,
  nonce,
  toBase64,
  toBytes,
  visible,
} from '../src/index.js';
import { executors, withExecutor } from './support/executors.js';
import { safeGroup as group } from './support/groups.js';
import { failure } from './support/oracle.js';

// Making a client contacts nobody, and a refusal comes before any request.
const servers = ['http://127.0.0.1:1', 'http://127.0.0.1:2'];
async function refusal(action: () => unknown) {
  const { code, message } = await failure((async () => action())());
  return [code, message];
}

const settings: Record<string, (options: never) => unknown> = {
  createClient: (more: object) => createClient({ servers, group, ...more }),
  createLocal: (more: object) => createLocal({ group, ...more }),
  'a server': (more: object) => createClient({ group, servers: [{ url: servers[0], ...more }] }),
  getServerInfo: (options) => getServerInfo(servers[0], options),
  defineGroup: (options) => defineGroup(group, options),
  isMember: (options) => isMember(group, 4n, options),
  FamodulusClient: (options) => FamodulusClient(servers, false, true, options).direct([]),
};

test.each(Object.keys(settings))('%s refuses an option that it does not know', async (name) => {
  expect(await refusal(() => settings[name]({ secret: 'both' } as never))).toEqual([
    'INVALID_CONFIG',
    expect.stringMatching(/^secret is not an option here\. The options are: \w+/),
  ]);
});

describe.each(executors)('on %s, every call', (name) => {
  async function withCalls() {
    const { client } = await withExecutor(name);
    const tree = visible(3n).pow(nonce());
    const onList = (options: unknown) =>
      (typeof options === 'object' ? { secret: 'none', ...options } : options) as never;
    const calls: ((options: never) => Promise<unknown>)[] = [
      (options) => client.batchExp([3n], [5n], onList(options)),
      (options) => client.productExp([3n], [5n], onList(options)),
      (options) => client.fixedBaseExp(3n, [5n], onList(options)),
      (options) => client.precompute([3n], 1, options),
      (options) => client.evaluate(tree, options),
      (options) => client.prepare(options),
      (options) => client.draft(tree, options),
      async (options) => (await client.draft(tree)).complete([], options),
    ];
    return calls as ((options: unknown) => Promise<unknown>)[];
  }

  test.each([
    { options: { deadline: 5 }, cause: 'deadline is not an option' },
    { options: 'exponent', cause: 'must be an object' },
    { options: { deadlineMs: 0.5 }, cause: 'deadlineMs must be' },
  ])('refuses $options', async ({ options, cause }) => {
    for (const call of await withCalls()) {
      expect(await refusal(() => call(options))).toEqual([
        'INVALID_INPUT',
        expect.stringContaining(cause),
      ]);
    }
  });

  test('takes deadlineMs', async () => {
    for (const call of await withCalls())
      await expect(call({ deadlineMs: 60_000 })).resolves.not.toThrow();
  });
});

test.each(executors)('on %s, precompute refuses to hide its bases', async (name) => {
  const { client } = await withExecutor(name);
  for (const secret of ['base', 'both']) {
    expect((await failure(client.precompute([3n], 1, { secret } as never))).message).toMatch(
      'does not hide',
    );
  }
});

test('a formula behind a proxy, or a clone of one, is named as that', async () => {
  const three = visible(3n);
  for (const copy of [new Proxy(three, {}), structuredClone(three)]) {
    const error = await failure(createLocal({ group }).evaluate({ vote: [copy] }));
    expect(error.message).toMatch(/^tree\.vote\[0\] .* second copy .* proxy .* clone/);
  }
});

test.each([toBase64, toBytes])(
  'map passes its index as a length, and the message says so',
  (write) => {
    expect(() => [5n, 300n].map(write as never)).toThrow('passes each index as a length');
  },
);

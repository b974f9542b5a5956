// The names of options, and other slips that people make.

import { describe, expect, test } from 'vitest';
import { FamodulusClient } from '../src/famodulus.js';
import {
  createClient,
  createLocal,
  defineGroup,
  getServerInfo,
  isMember,
  toBase64,
  toBytes,
  visible,
} from '../src/index.js';
import { executors, withExecutor } from './support/executors.js';
import { safeGroup as group } from './support/groups.js';
import { withMocks } from './support/mock.js';
import { failure } from './support/oracle.js';

// Making a client contacts nobody, and a refusal comes before any request.
const servers = ['http://127.0.0.1:1', 'http://127.0.0.1:2'];
const refusal = async (action: () => unknown) => {
  const { code, message } = await failure((async () => action())());
  return [code, /Did you mean (\w+)/.exec(message)?.[1]];
};

describe('a near miss of a name is refused', () => {
  test.each([
    ['fallBack', 'fallback'],
    ['fall_back', 'fallback'],
    ['deadline', 'deadlineMs'],
    ['timeout', 'timeoutMs'],
    ['allowInsecureHTTP', 'allowInsecureHttp'],
    ['share', 'shares'],
    ['onServerFaults', 'onServerFault'],
    ['outSource', 'outsource'],
  ])('by createClient: %s', async (name, meant) => {
    expect(await refusal(() => createClient({ servers, group, [name]: 5 }))).toEqual([
      'INVALID_CONFIG',
      meant,
    ]);
  });

  test.each([
    { make: () => createLocal({ group, arithmetics: 'bigint' } as never), meant: 'arithmetic' },
    {
      make: () => createClient({ group, servers: [{ url: servers[0], header: {} } as never] }),
      meant: 'headers',
    },
    { make: () => getServerInfo(servers[0], { timeout: 5 } as never), meant: 'timeoutMs' },
    { make: () => defineGroup(group, { Arithmetic: 'bigint' } as never), meant: 'arithmetic' },
    { make: () => isMember(group, 4n, { aritmetic: 'bigint' } as never), meant: 'arithmetic' },
    {
      make: () => FamodulusClient(servers, false, true, { deadline: 5 } as never).direct([]),
      meant: 'deadlineMs',
    },
  ])('in any other setting: $meant', async ({ make, meant }) => {
    expect(await refusal(make)).toEqual(['INVALID_CONFIG', meant]);
  });

  test.each(executors)('by each call, on %s', async (name) => {
    const { client } = await withExecutor(name);
    const misses = {
      secrets: 'secret',
      secert: 'secret',
      chekc: 'check',
      checked: 'check',
      exponentbits: 'exponentBits',
      progress: 'onProgress',
    };
    for (const [miss, meant] of Object.entries(misses)) {
      const options = { secret: 'exponent', [miss]: 1 } as const;
      const calls = [
        () => client.batchExp([3n], [5n], options),
        () => client.productExp([3n], [5n], options),
        () => client.fixedBaseExp(3n, [5n], options),
        () => client.precompute([3n], 1, options as never),
      ];
      for (const call of calls) expect(await refusal(call)).toEqual(['INVALID_INPUT', meant]);
    }
  });
});

test('an unrelated key passes, so that one object can serve several uses', async () => {
  const { servers: urls } = await withMocks();
  const config = { servers: urls, group, label: 'election', retries: 3 };
  const options = { secret: 'exponent', chunk: 1, id: 7, fallback: 'local' } as const;
  for (const client of [createClient(config), createLocal(config)]) {
    expect(await client.batchExp([3n], [5n], options)).toEqual([243n]);
    expect((await client.precompute([3n], 1, options as never)).size).toBe(1);
  }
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

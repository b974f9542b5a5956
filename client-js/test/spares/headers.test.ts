// Headers from a function, which can renew a token.

import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import {
  type ClientOptions,
  createClient,
  getServerInfo,
  type HeadersOption,
  visible,
} from '../../src/index.js';
import { safeGroup as group } from '../support/groups.js';
import { problem, withMocks } from '../support/mock.js';
import { failure } from '../support/oracle.js';

const tree = visible(3n).pow(5n);

async function withHeaders(headers: HeadersOption, options: Partial<ClientOptions> = {}) {
  const { first, second } = await withMocks();
  first.respond = (response, answer, request) =>
    request.headers.authorization === 'valid' ? answer() : problem(response, 401);
  const servers = [{ url: first.url, headers }, second.url];
  return { first, second, client: createClient({ servers, group, ...options }) };
}

test('is asked for each request, and once more after a 401, whose bytes are sent again', async () => {
  const asked: boolean[] = [];
  const { client, first, second } = await withHeaders(async ({ refused }) => {
    asked.push(refused);
    return { authorization: refused ? 'valid' : 'expired' };
  });
  expect([await client.evaluate(tree), asked]).toEqual([243n, [false, false, true]]);
  expect(first.received[1].body).toEqual(first.received[0].body);
  expect(second.received.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  expect((await getServerInfo({ url: first.url, headers: () => ({}) })).operator).toBe(first.url);
});

test.each([
  { headers: () => ({ authorization: 'expired' }), requests: 2 },
  { headers: { authorization: 'expired' }, requests: 1 },
])(
  'a token that stays bad is a refusal after $requests requests',
  async ({ headers, requests }) => {
    const { client, first } = await withHeaders(headers);
    expect(await failure(client.evaluate(tree))).toMatchObject({ code: 'REJECTED', status: 401 });
    expect(first.received).toHaveLength(requests);
  },
);

test.each([
  { headers: () => JSON.parse('hunter2'), cause: 'threw' },
  { headers: () => Promise.reject(new Error('hunter2')), cause: 'threw' },
  { headers: () => undefined, cause: 'no object' },
  { headers: () => 'Bearer hunter2', cause: 'valid names' },
  { headers: () => ({ cookie: 'hunter2' }), cause: 'No cookie' },
])('a function that fails is named, and not quoted: $cause', async ({ headers, cause }) => {
  const { client, first } = await withHeaders(headers as never);
  const error = await failure(client.evaluate(tree));
  expect([error.code, error.server, first.infoRequests]).toEqual(['INVALID_CONFIG', first.url, 0]);
  expect(error.message).toMatch(new RegExp(`headers function .*${cause}`));
  expect(inspect(error)).not.toContain('hunter2');
});

test.each(['timeoutMs', 'deadlineMs'])(
  'a function that hangs is named when %s is up',
  async (limit) => {
    const { client } = await withHeaders(() => new Promise(() => {}), { [limit]: 500 });
    const { code, message } = await failure(client.evaluate(tree));
    expect([code, message]).toEqual(['UNREACHABLE', expect.stringContaining('headers function')]);
  },
);

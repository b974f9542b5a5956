import type { ServerResponse } from 'node:http';
import { expect, test } from 'vitest';
import { getServerInfo, type SentRequest } from '../src/index.js';
import { problem, withMocks } from './support/mock.js';
import { failure } from './support/oracle.js';

test('onRequest hears of every request, and of how it ended', async () => {
  const heard: SentRequest[] = [];
  const { client, second } = await withMocks({ onRequest: (request) => heard.push(request) });
  const mishaps: ((response: ServerResponse) => unknown)[] = [
    (response) => problem(response, 503),
    (response) => response.writeHead(200).write('half', () => response.destroy()),
  ];
  second.respond = (response, answer) => (mishaps.shift() ?? answer)(response);
  expect(await client.batchExp([3n], [5n], { secret: 'exponent', check: 'none' })).toEqual([243n]);

  const own = heard.filter(({ server }) => server === second.url);
  expect(own.map(({ method, url, bytesSent }) => [method, url, bytesSent])).toEqual([
    ['GET', `${second.url}/api/v1/info`, 0],
    ...second.received.map(({ body }) => ['POST', `${second.url}/api/v1/batch`, body.length]),
  ]);
  expect(await Promise.all(own.map(({ status }) => status))).toEqual([200, 503, undefined, 200]);
  expect(heard).toHaveLength(own.length + 2);
});

test('onRequest must be a function', async () => {
  const error = await failure(getServerInfo('http://127.0.0.1:1', { onRequest: 1 as never }));
  expect([error.code, error.message]).toEqual(['INVALID_CONFIG', 'onRequest must be a function.']);
});

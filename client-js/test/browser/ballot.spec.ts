// What a whole ballot costs a real browser, counted at a proxy in front of each real server.

import { once } from 'node:events';
import { createServer, type RequestListener, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@playwright/test';
import { buildSync } from 'esbuild';
import { startServer } from '../../../.scripts/servers.mjs';

test.skip(() => !test.info().project.metadata.installed, 'This browser is not installed.');

const PAGE = `
  import { createClient, createLocal, groups } from 'twinexp';
  import { drafted, prepared } from './demo/src/ballots/casting';
  import { chVoteBallot } from './demo/src/ballots/chvote';
  import { swissPostBallot } from './demo/src/ballots/swiss-post';
  const group = groups.modp3072;
  const ballots = {
    swissPost: () => swissPostBallot(group, 100),
    chVoteQuery: () => ({ ...chVoteBallot(group, 10), reply: undefined }),
  };
  const text = (values) => JSON.stringify(values, (_, x) => (typeof x === 'bigint' ? x.toString(16) : x));
  let ballot, cast;
  self.draft = async (name, servers) => {
    ballot = ballots[name]();
    cast = await drafted(createClient({ servers, group, timeoutMs: 1e6 }), ballot);
  };
  self.complete = async () => text(await cast()) === text(await (await prepared(createLocal({ group }), ballot))());`;

async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function countingProxy(target: string) {
  const log: { line: string; bytes: number }[] = [];
  const url = await listen(async (incoming, response) => {
    const { method, url: path, headers } = incoming;
    const body = await buffer(incoming);
    const [answer] = await once(
      request(target + path, { method, headers, agent: false }).end(body),
      'response',
    );
    const answerBody = await buffer(answer);
    log.push({ line: `${method} ${path}`, bytes: body.length + answerBody.length });
    response.writeHead(answer.statusCode, answer.headers).end(answerBody);
  });
  return { url, log };
}

test("after the vote, a Swiss Post ballot is one round trip of 170 kB at most, and CHVote's query none", async ({
  page,
}) => {
  // Of the servers that all tests share, only the first takes large requests.
  const own = await startServer({
    jvmArgs: ['-XX:TieredStopAtLevel=1'],
    args: ['--twinexp.warm-up=0'],
  });
  try {
    const [shared] = process.env.TWINEXP_SERVERS!.split(',');
    const proxies = await Promise.all([shared, own.url].map(countingProxy));
    const resolveDir = fileURLToPath(new URL('../../..', import.meta.url));
    const [script] = buildSync({
      stdin: { contents: PAGE, resolveDir },
      bundle: true,
      write: false,
    }).outputFiles;
    await page.goto(
      await listen((_, response) =>
        response.setHeader('content-type', 'text/html').end('<title>Vote</title>'),
      ),
    );
    await page.addScriptTag({ content: script.text });

    async function afterVote(ballot: string) {
      await page.evaluate(`draft('${ballot}', ${JSON.stringify(proxies.map(({ url }) => url))})`);
      for (const { log } of proxies) {
        expect(log.splice(0).map(({ line }) => line)).toContain('POST /api/v1/evaluate');
      }
      expect(await page.evaluate('complete()')).toBe(true);
      return proxies.flatMap(({ log }) => log.splice(0));
    }
    const requests = await afterVote('swissPost');
    expect(requests.map(({ line }) => line)).toEqual([
      'POST /api/v1/evaluate',
      'POST /api/v1/evaluate',
    ]);
    expect(requests.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThanOrEqual(170_000);
    expect(await afterVote('chVoteQuery')).toEqual([]);
  } finally {
    await own.stop();
  }
});

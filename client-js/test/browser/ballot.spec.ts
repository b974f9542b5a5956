// A whole ballot in a real browser, watched at a proxy in front of each real server. The second
// server admits only voters with a token.

import { createHmac, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { buildSync } from 'esbuild';
import { startServer } from '../../../.scripts/servers.mjs';
import { addScript, type Tab, test, WASM } from './browsers.js';

const PAGE = `
  import { createClient, createLocal, groups } from 'twinexp';
  import { drafted, prepared, repeated } from './demo/src/ballots/casting';
  import { chVoteBallot } from './demo/src/ballots/chvote';
  import { swissPostBallot } from './demo/src/ballots/swiss-post';
  const group = groups.modp3072;
  const ballots = {
    swissPost: () => swissPostBallot(group, 100),
    small: () => swissPostBallot(group, 1),
    chVoteQuery: () => ({ ...chVoteBallot(group, 10), reply: undefined }),
  };
  const text = (values) => JSON.stringify(values, (_, x) => (typeof x === 'bigint' ? x.toString(16) : x));
  let ballot, cast, token;
  async function headers({ refused }) {
    if (refused || !token) token = await (await fetch('/token')).text();
    return { Authorization: 'Bearer ' + token };
  }
  self.draft = async (name, [first, second]) => {
    const servers = [first, { url: second, headers }];
    ballot = ballots[name]();
    cast = await drafted(createClient({ servers, group, timeoutMs: 1e6 }), ballot);
  };
  self.complete = async () => {
    const values = await cast();
    const alone = await prepared(createLocal({ group }), repeated(ballot, values));
    return text(values) === text(await alone());
  };`;

async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function countingProxy(target: string) {
  const log: { line: string; status: number; bytes: number }[] = [];
  const url = await listen(async (incoming, response) => {
    const { method, url: path, headers } = incoming;
    const body = await buffer(incoming);
    const [answer] = await once(
      request(target + path, { method, headers, agent: false }).end(body),
      'response',
    );
    const answerBody = await buffer(answer);
    log.push({
      line: `${method} ${path}`,
      status: answer.statusCode,
      bytes: body.length + answerBody.length,
    });
    response.writeHead(answer.statusCode, answer.headers).end(answerBody);
  });
  return { url, log };
}

const key = randomBytes(32);
let guarded: Awaited<ReturnType<typeof startServer>>;

test.beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'twinexp-'));
  const file = join(folder, 'keys.json');
  writeFileSync(file, JSON.stringify({ keys: [{ kty: 'oct', k: key.toString('base64url') }] }));
  const args = [
    '--twinexp.warm-up=0',
    '--twinexp.operator=b',
    `--twinexp.access.token-keys=${file}`,
  ];
  guarded = await startServer({ jvmArgs: ['-XX:TieredStopAtLevel=1'], args }).finally(() =>
    rmSync(folder, { recursive: true }),
  );
});
test.afterAll(() => guarded?.stop());

function tokenUntil(expiry: number) {
  const parts = [{ alg: 'HS256' }, { aud: 'b', sub: 'voter', exp: expiry }];
  const signed = parts
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${createHmac('sha256', key).update(signed).digest('base64url')}`;
}

/** A voting site, whose tokens last so many seconds. */
async function openSite(tab: Tab, lifetime: number) {
  let expiry = 0;
  function issue() {
    expiry = Math.ceil(Date.now() / 1000) + lifetime;
    return tokenUntil(expiry);
  }
  // Of the servers that all tests share, only the first takes large requests.
  const [shared] = process.env.TWINEXP_SERVERS!.split(',');
  const proxies = await Promise.all([shared, guarded.url].map(countingProxy));
  const resolveDir = fileURLToPath(new URL('../../..', import.meta.url));
  const [script] = buildSync({
    stdin: { contents: PAGE, resolveDir },
    bundle: true,
    write: false,
  }).outputFiles;
  await tab.goto(
    await listen(({ url }, response) =>
      response
        .setHeader('content-type', 'text/html')
        .end(url === '/token' ? issue() : '<title>Vote</title>'),
    ),
  );
  await addScript(tab, script.text);

  return {
    untilExpired: () => sleep(1000 * (expiry + 1) - Date.now()),
    /** Gives the requests after the vote. */
    async vote(ballot: string, read = async () => {}) {
      await tab.evaluate(`draft('${ballot}', ${JSON.stringify(proxies.map(({ url }) => url))})`);
      for (const { log } of proxies) log.length = 0;
      await read();
      expect(await tab.evaluate('complete()')).toBe(true);
      // Driven over WebDriver BiDi, Firefox remembers no preflight, not even that of a bare fetch.
      const forgetful = test.info().project.name === 'firefox';
      return proxies
        .flatMap(({ log }) => log)
        .filter(({ line }) => !(forgetful && line.startsWith('OPTIONS')));
    },
  };
}

// Without WebAssembly, the comparison with a ballot of this size would take minutes.
test(
  "after the vote, a Swiss Post ballot is one round trip of 170 kB at most, and CHVote's query none",
  WASM,
  async ({ tab }) => {
    const { vote } = await openSite(tab, 3600);
    const requests = await vote('swissPost');
    expect(requests.map(({ line }) => line)).toEqual([
      'POST /api/v1/evaluate',
      'POST /api/v1/evaluate',
    ]);
    expect(requests.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThanOrEqual(170_000);
    expect(await vote('chVoteQuery')).toEqual([]);
  },
);

test('a token that expires while the voter reads is renewed, and the draft survives', async ({
  tab,
}) => {
  const { vote, untilExpired } = await openSite(tab, 2);
  expect((await vote('small', untilExpired)).map(({ status }) => status)).toEqual([200, 401, 200]);
});

test("the page of docs/tokens.md, as it is printed, gets over the site's error pages", async ({
  tab,
}) => {
  const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');
  const blocks = [...read('../../../docs/tokens.md').matchAll(/^```js\n(.*?)^```/gms)];
  const [, printed] = blocks.find(([, code]) => code.includes('createClient'))!;
  const example = printed
    .replace('https://a.example', process.env.TWINEXP_SERVERS!.split(',')[0])
    .replace('https://b.example', guarded.url);

  let errorStatus: number | undefined;
  await tab.goto(
    await listen(({ url }, response) => {
      const isPage = errorStatus || !url!.startsWith('/token/');
      response.writeHead(errorStatus ?? 200, { 'content-type': 'text/html' });
      response.end(isPage ? '<html>\n<title>Vote</title>\n</html>' : tokenUntil(2 ** 32));
    }),
  );
  await addScript(tab, read('../../dist/twinexp.min.js'));
  await addScript(
    tab,
    `const { createClient, groups } = twinexp;
    ${example}
    self.power = () => client.productExp([3n], [5n], { secret: 'exponent' }).then(String, () => 'failed');`,
  );
  const outcomes = [];
  for (errorStatus of [502, 200, undefined]) outcomes.push(await tab.evaluate('power()'));
  expect(outcomes).toEqual(['failed', 'failed', '243']);
});

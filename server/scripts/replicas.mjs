// Puts the shipped nginx configuration before two replicas for each of two operators, and kills
// one replica of each while the real client calls. Needs `npm run build`, nginx and openssl.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient, groups } from 'twinexp';
import { startServer } from '../../.scripts/servers.mjs';
import { freePort, root } from '../../.scripts/system.mjs';

const CALLERS = 8;
const CALLS_AFTER_THE_KILL = 40;
const group = groups.modp2048;

const folder = mkdtempSync(join(tmpdir(), 'twinexp-'));
chmodSync(folder, 0o755);
process.on('exit', () => rmSync(folder, { recursive: true }));
const selfSigned = '-x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem';
execFileSync('openssl', ['req', ...selfSigned.split(' '), '-subj', '/CN=twinexp.example'], {
  cwd: folder,
  stdio: 'ignore',
});

const operators = [await startOperator('a'), await startOperator('b')];
await checkTls(operators[0]);
await checkDeparture(operators[0]);
await checkFailover();
await checkOwnErrors(operators[0]);
process.exit();

async function startOperator(name) {
  const args = [
    `--twinexp.operator=${name}`,
    '--twinexp.access.trusted-proxies=127.0.0.1',
    '--management.endpoints.web.exposure.include=health,prometheus',
  ];
  const replicas = [await startServer({ args }), await startServer({ args })];
  const [port, tlsPort] = [await freePort(0), await freePort(0)];
  const site = readFileSync(join(root, 'server/deploy/nginx/twinexp.conf'), 'utf8')
    .replace('127.0.0.1:8091', new URL(replicas[0].url).host)
    .replace('127.0.0.1:8092', new URL(replicas[1].url).host)
    .replace('listen 443', `listen 127.0.0.1:${port}; listen 127.0.0.1:${tlsPort}`)
    // Debian 12's nginx does not know this line, and the checks speak HTTP/1.1.
    .replace('http2 on;', '')
    .replaceAll('/etc/ssl/twinexp', folder);
  const paths = ['client_body', 'fastcgi', 'proxy', 'scgi', 'uwsgi']
    .map((kind) => `${kind}_temp_path ${folder}/${name}-${kind};`)
    .join(' ');
  const configuration = join(folder, `${name}.conf`);
  writeFileSync(
    configuration,
    `daemon off; pid ${folder}/${name}.pid; error_log stderr; events {} http { ${paths}\n${site} }`,
  );
  const nginx = spawn('nginx', ['-e', 'stderr', '-c', configuration], { stdio: 'inherit' });
  process.prependListener('exit', () => nginx.kill());
  const url = `http://127.0.0.1:${port}`;
  await until(() => fetch(`${url}/readyz`).catch(() => false));
  return { name, url, tlsPort, replicas };
}

async function checkTls({ tlsPort }) {
  const ca = readFileSync(join(folder, 'certificate.pem'));
  const request = get(`https://127.0.0.1:${tlsPort}/readyz`, { ca, servername: 'twinexp.example' });
  const [response] = await once(request, 'response');
  assert.equal(response.resume().statusCode, 200);
}

async function checkDeparture({ url, replicas }) {
  const { limits } = await (await fetch(`${url}/api/v1/info`)).json();
  const long = 'f'.repeat(7680);
  const count = Math.floor(limits.workSeconds / 2 / (10 * limits.secondsPerPower));
  const body = JSON.stringify({
    modulus: groups.modp3072.p.toString(16),
    bases: Array.from({ length: count }, (_, i) => (i + 2).toString(16)),
    exponents: Array(count).fill(long),
  });
  const leaving = new AbortController();
  const left = post(url, body, leaving.signal).catch((error) => error.name);
  await until(async () => (await metric(replicas, 'twinexp_running_tasks')) > 0);
  const start = performance.now();
  leaving.abort();
  await until(async () => (await metric(replicas, 'twinexp_running_tasks')) === 0);
  const elapsed = Math.round(performance.now() - start);
  assert.equal(await left, 'AbortError');
  assert.equal(await metric(replicas, 'twinexp_refusals_total{reason="client_left"}'), 1);
  console.log(`Behind nginx, the work stopped ${elapsed} ms after its client left.`);
}

async function checkFailover() {
  const client = createClient({ servers: operators.map(({ url }) => url), group });
  const bases = Array.from({ length: 8 }, (_, i) => group.p / BigInt(i + 3));
  const exponents = bases.map((base) => base / 5n);
  const expected = bases.map((base, i) => power(base, exponents[i]));
  let done = 0;
  let goal = Infinity;
  const callers = Array.from({ length: CALLERS }, async () => {
    while (done < goal) {
      assert.deepEqual(await client.batchExp(bases, exponents, { secret: 'exponent' }), expected);
      done++;
    }
  });
  await until(() => done >= CALLERS);
  for (const { replicas } of operators) {
    await until(async () => (await metric([replicas[0]], 'twinexp_queue_jobs')) > 1);
    process.kill(replicas[0].pid, 'SIGKILL');
  }
  goal = done + CALLS_AFTER_THE_KILL;
  await Promise.all(callers);
  console.log(`${done} calls, all right, though two replicas were killed at their work.`);
}

async function checkOwnErrors({ url, replicas }) {
  assert.equal((await fetch(`${url}/actuator/prometheus`)).status, 404);
  const tooLarge = await post(url, ' '.repeat(33 << 20));
  await replicas[1].stop();
  const unavailable = await post(url, '{}');
  for (const [response, status] of [
    [tooLarge, 413],
    [unavailable, 503],
  ]) {
    assert.equal(response.status, status);
    assert.equal(response.headers.get('content-type'), 'application/problem+json');
    assert.equal(response.headers.get('access-control-allow-origin'), '*');
    assert.equal((await response.json()).status, status);
  }
  console.log("nginx's own errors have the server's form.");
}

function post(url, body, signal) {
  const headers = { 'content-type': 'application/json' };
  return fetch(`${url}/api/v1/batch`, { method: 'POST', headers, body, signal });
}

/** Sums one series over some replicas. */
async function metric(replicas, series) {
  let sum = 0;
  for (const { url } of replicas) {
    const lines = (await (await fetch(`${url}/actuator/prometheus`)).text()).split('\n');
    sum += Number(lines.find((line) => line.startsWith(`${series} `)).slice(series.length));
  }
  return sum;
}

async function until(condition) {
  const deadline = performance.now() + 60_000;
  while (!(await condition())) {
    assert(performance.now() < deadline, `waited in vain for ${condition}`);
    await sleep(50);
  }
}

function power(base, exponent) {
  return [...exponent.toString(2)].reduce(
    (result, bit) => (result * result * (bit === '1' ? base : 1n)) % group.p,
    1n,
  );
}

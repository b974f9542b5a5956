// A voting site at its least hospitable: a strict policy, a session cookie and its own BigInt.

import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';

const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');

/** It also poses as a server, which redirects every share, and records what it is sent. */
export async function startSite(servers: string[]) {
  const received: { url: string; headers: IncomingHttpHeaders }[] = [];
  const scripts: Record<string, string> = {
    '/servers.js': `self.servers = ${JSON.stringify(servers)};`,
    '/axios.js': read('../../../node_modules/axios/dist/esm/axios.js'),
  };
  for (const name of ['hostile.js', 'scenario.js', 'page.js', 'worker.js', 'module.js']) {
    scripts[`/${name}`] = read(`site/${name}`);
  }
  const built = readdirSync(new URL('../../dist', import.meta.url), { recursive: true });
  for (const name of built.map((path) => `${path}`.replaceAll('\\', '/'))) {
    if (!name.endsWith('.js')) continue;
    scripts[`/${name}`] = read(`../../dist/${name}`).replace('from "axios"', 'from "/axios.js"');
  }
  const page = ['servers', 'hostile', 'twinexp.min', 'scenario', 'page']
    .map((name) => `<script src="/${name}.js"></script>`)
    .join('');
  const policy = `default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' ${servers.join(' ')}`;

  const server = createServer(({ url = '', headers }, response) => {
    response.setHeader('content-security-policy', policy);
    if (url.startsWith('/api/')) received.push({ url, headers });
    if (url === '/api/v1/info') response.end('{ "operator": "the site" }');
    else if (url.startsWith('/api/')) response.writeHead(307, { location: '/api/other' }).end();
    else if (url in scripts) {
      response.writeHead(200, { 'content-type': 'text/javascript; charset=utf-8' });
      response.end(scripts[url]);
    } else {
      response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'XSRF-TOKEN=voter' });
      response.end(`<!doctype html><title>Vote</title><body>${page}`);
    }
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, received, stop: () => server.close().closeAllConnections() };
}

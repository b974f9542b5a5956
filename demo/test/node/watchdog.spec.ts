import { expect, test } from '@playwright/test';
import { watchdog } from '../../src/servers/watchdog';

const server = 'http://127.0.0.1:1';

test('it warns of a refusal with no delay, and takes that back once it is served', async () => {
  const warnings: (string | undefined)[] = [];
  const onRequest = watchdog((_, trouble) => warnings.push(trouble));
  for (const status of [200, 503, 200, 200]) {
    onRequest({
      server,
      method: 'GET',
      url: server,
      bytesSent: 0,
      status: Promise.resolve(status),
    });
  }
  await expect.poll(() => warnings).toEqual([expect.stringContaining('HTTP 503'), undefined]);
});

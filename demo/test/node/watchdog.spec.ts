import { expect, test } from '@playwright/test';
import { watchdog } from '../../src/servers/watchdog';

const server = 'http://127.0.0.1:1';

function watch(warnMs: number, giveUpMs: number) {
  const warnings: (string | undefined)[] = [];
  const endings: unknown[] = [];
  const onRequest = watchdog(
    { warn: (_, trouble) => warnings.push(trouble), giveUp: (...why) => endings.push(why) },
    { warnMs, giveUpMs },
  );
  /** Gives a function that answers it. */
  function send() {
    let answer!: (status: number) => void;
    const status = new Promise<number>((resolve) => {
      answer = resolve;
    });
    onRequest({ server, method: 'GET', url: server, bytesSent: 0, status });
    return answer;
  }
  return { warnings, endings, send };
}

test('it gives up on a silent server, and on one that only refuses', async () => {
  const [silent, busy] = [watch(10, 30), watch(10, 30)];
  silent.send();
  busy.send()(503);
  await expect.poll(() => silent.endings).toEqual([[server, undefined]]);
  await expect.poll(() => busy.endings).toEqual([[server, 503]]);
});

test('it warns of a refusal with no delay, and takes that back once it is served', async () => {
  const { warnings, send } = watch(600_000, 600_000);
  send()(503);
  send()(200);
  await expect.poll(() => warnings).toEqual([expect.stringContaining('HTTP 503'), undefined]);
});

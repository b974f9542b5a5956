import type { TwinexpError } from 'twinexp';
import { explain } from '../servers/explain';
import { type Servers, serverAt, serverName } from '../servers/servers';
import { watchdog } from '../servers/watchdog';
import type { Job } from '../task';
import { type JobName, jobs, type Message } from './jobs';

type Order = { name: JobName; input: { servers?: Servers } };

addEventListener('message', async ({ data: { name, input } }: MessageEvent<Order>) => {
  const { servers } = input;
  const controller = new AbortController();
  const tell = (message: Message) => controller.signal.aborted || postMessage(message);
  // A spare or a fallback would save the call, but its time would no longer be the one asked for.
  const onServerFault = (error: TwinexpError) => controller.abort(error);
  const onRequest = watchdog((url, trouble) => {
    const server = servers && serverAt(servers, url);
    const text = server && trouble ? `${serverName(server.field)} ${trouble}.` : '';
    tell({ type: 'warn', text });
  });
  const job: Job<unknown> = {
    signal: controller.signal,
    guards: { onRequest, onServerFault },
    report: (activity, share) => tell({ type: 'report', activity, share }),
    publish: (output) => tell({ type: 'publish', output }),
  };
  try {
    await jobs[name](input as never, job);
    postMessage({ type: 'done' } satisfies Message);
  } catch (error) {
    const { message, causes } = explain(controller.signal.reason ?? error, servers);
    postMessage({ type: 'failed', message, causes } satisfies Message);
  } finally {
    // A job that fails may leave calls under way.
    controller.abort();
  }
});

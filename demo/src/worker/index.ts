import { Failure } from '../failure';
import type { Job } from '../task';
import type { InputOf, JobName, Message, OutputOf } from './jobs';

interface Listener<Output> extends Omit<Job<Output>, 'guards'> {
  /** Says why the work is held up. An empty text takes that back. */
  warn(text: string): void;
}

/** Kept between jobs, so that its code stays compiled and a pasted group is tested only once. */
let idle: Worker | undefined;

/** Runs a job in the worker. An abort ends the worker, in the middle of a power if need be. */
export function inWorker<Name extends JobName>(
  name: Name,
  input: InputOf<Name>,
  { signal, report, warn, publish }: Listener<OutputOf<Name>>,
): Promise<void> {
  signal.throwIfAborted();
  const worker = idle ?? new Worker(new URL('./main.ts', import.meta.url), { type: 'module' });
  idle = undefined;
  return new Promise((resolve, reject) => {
    function end(reason: unknown) {
      worker.onmessage = null;
      worker.terminate();
      reject(reason);
    }
    const cancel = () => end(signal.reason);
    signal.addEventListener('abort', cancel);
    worker.onerror = () => end(new Failure('The page could not start its worker. Reload it.'));
    worker.onmessage = ({ data }: MessageEvent<Message>) => {
      if (data.type === 'report') return report(data.activity, data.share);
      if (data.type === 'warn') return warn(data.text);
      if (data.type === 'publish') return publish(data.output as OutputOf<Name>);
      signal.removeEventListener('abort', cancel);
      idle = worker;
      return data.type === 'done' ? resolve() : reject(new Failure(data.message, data.causes));
    };
    worker.postMessage({ name, input });
  });
}

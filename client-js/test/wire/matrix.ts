import type { Check, ClientOptions } from '../../src/index.js';
import { safeGroup } from '../support/groups.js';
import { type Method, methods, type Use } from './methods.js';

export interface Executor {
  /** How many servers are listed, and how many of the first refuse to describe themselves. */
  readonly listed: number;
  readonly down?: number;
  readonly options?: Pick<ClientOptions, 'shares' | 'fallback'>;
}

const executors: Record<string, Executor> = {
  createLocal: { listed: 0 },
  'the fallback': { listed: 2, down: 1, options: { fallback: 'local' } },
  'one server': { listed: 1 },
  'two servers': { listed: 2 },
  'three of four servers, one of them a spare': { listed: 4, down: 1, options: { shares: 3 } },
};

export interface Cell extends Executor, Pick<Use, 'group' | 'check'> {
  readonly name: string;
  readonly method: Method;
  readonly outsource: ClientOptions['outsource'];
  /** How many servers a round has: 0 where all is computed locally. */
  readonly k: number;
  /** Whether the client may find that local work is quicker. */
  readonly mayStayLocal: boolean;
}

export const cells = Object.entries(executors).flatMap(([where, executor]) => {
  const { listed, down = 0 } = executor;
  const k = executor.options?.fallback ? 0 : listed - down;
  const checks: Check[] = ['verify'];
  if (k > 0) checks.push('none');
  if (k > 1) checks.push({ challenges: k === 2 ? 2 : 1 });
  const outsources = listed > 0 ? (['always', 'when-faster'] as const) : [undefined];

  return Object.entries(methods).flatMap(([what, method]) =>
    outsources.flatMap((outsource) =>
      checks.map((check): Cell => {
        const mayStayLocal =
          k === 0 ||
          (k === 1 && method.suitsOneServer === false) ||
          (method.isCheap === true && (k === 1 || outsource === 'when-faster'));
        const name = [what, where, outsource, `check ${JSON.stringify(check)}`].filter(Boolean);
        return {
          ...executor,
          group: safeGroup,
          name: name.join('; '),
          method,
          outsource,
          check,
          k,
          mayStayLocal,
        };
      }),
    ),
  );
});

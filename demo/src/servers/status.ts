// The line under each server's address. It informs the visitor, and has no say in a run.

import { getServerInfo, type SentRequest, TwinexpError } from 'twinexp';
import { asFailure, type Blame } from '../failure';
import { SERVER_SETTINGS, type ServerSetting } from '../settings/names';
import { onChange, setting } from '../settings/store';
import { byId } from '../ui/dom';
import { ofServers } from './explain';
import { readServer } from './read';

const TYPING_PAUSE_MS = 400;
const TIMEOUT_MS = 5_000;
/** How soon a server that is down is asked again. */
const RETRY_MS = 3_000;

const FAULTS: Record<Blame['fault'], string> = {
  silent: 'did not answer',
  missing: 'did not answer as a twinexp server',
  refused: 'refused a request',
  wrong: 'gave a wrong answer',
};

const backends = new Map<string, string>();
const recoveryListeners: ((url: string) => void)[] = [];

class StatusLine {
  readonly #field: ServerSetting;
  #target: string | undefined;
  #lookup = new AbortController();
  /** Whether a request of this line has failed since the last one that was served. */
  #wasDown = false;

  constructor(field: ServerSetting) {
    this.#field = field;
  }

  /** Asks the server again if the settings now name another. */
  follow(): void {
    const target = `${setting(this.#field)} ${setting('insecure')}`;
    if (target === this.#target) return;
    this.#wasDown = false;
    this.#show('unknown', setting(this.#field) && 'Connecting…');
    this.#watch(this.#target === undefined ? 0 : TYPING_PAUSE_MS, false);
    this.#target = target;
  }

  /** A server that is blamed stays so until it has been down and come back, or until the next run. */
  showBlame(blame: Blame): void {
    if (!blame.urls.includes(setting(this.#field))) return;
    this.#showFault(blame);
    this.#watch(0, true);
  }

  refresh(): void {
    this.#watch(0, false);
  }

  /** Asks until the server answers. Newer news ends it. */
  async #watch(pauseMs: number, isBlamed: boolean): Promise<void> {
    this.#lookup.abort();
    this.#lookup = new AbortController();
    const { signal } = this.#lookup;
    const url = setting(this.#field);
    if (!url) return;
    const onRequest = async ({ status }: SentRequest) => {
      if ((await status) !== 200 && !signal.aborted) this.#wasDown = true;
    };
    for (let waitMs = pauseMs; ; waitMs = RETRY_MS) {
      await new Promise((resolve) => setTimeout(resolve, waitMs));
      try {
        backends.set(url, await backendOf(this.#field, { signal, onRequest }));
      } catch (error) {
        if (signal.aborted) return;
        const { blame } = asFailure(error).causes;
        if (!blame) return this.#show('down', 'This address cannot be used');
        this.#wasDown = true;
        this.#showFault(blame);
        continue;
      }
      if (this.#wasDown || !isBlamed) this.#show('up', `Ready: ${backends.get(url)} back end`);
      if (this.#wasDown) for (const listener of recoveryListeners) listener(url);
      this.#wasDown = false;
      return;
    }
  }

  #showFault({ urls, fault }: Blame): void {
    const who = urls.length > 1 ? 'This server or another' : 'This server';
    this.#show('down', `${who} ${FAULTS[fault]}`);
  }

  #show(state: 'unknown' | 'up' | 'down', text: string): void {
    const line = byId(`${this.#field}-status`);
    line.dataset.state = state;
    line.textContent = text;
  }
}

async function backendOf(
  field: ServerSetting,
  hooks: { signal: AbortSignal; onRequest(request: SentRequest): void },
): Promise<string> {
  const server = readServer(setting, field);
  const options = {
    allowInsecureHttp: setting('insecure') === 'on',
    timeoutMs: TIMEOUT_MS,
    ...hooks,
  };
  try {
    return (await getServerInfo(server.url, options)).backend;
  } catch (error) {
    throw error instanceof TwinexpError ? ofServers(error, [server]) : error;
  }
}

const lines = SERVER_SETTINGS.map((field) => new StatusLine(field));

export function watchServers(): void {
  for (const line of lines) onChange(() => line.follow());
}

/** Forgets all blame, and asks every server how it is. */
export function refreshServers(): void {
  for (const line of lines) line.refresh();
}

export function showBlame(blame: Blame): void {
  for (const line of lines) line.showBlame(blame);
}

/** Calls back when a server that was down answers again. */
export function onRecovery(listener: (url: string) => void): void {
  recoveryListeners.push(listener);
}

/** The back end that this address last reported. */
export function backendAt(url: string): string | undefined {
  return backends.get(url);
}

// The line under each server's address.

import type { Blame } from '../failure';
import { SERVER_SETTINGS, type ServerSetting } from '../settings/names';
import { usedServers } from '../settings/read';
import { onChange, type Settings, setting } from '../settings/store';
import { byId } from '../ui/dom';
import { type Probed, probe } from './probe';

const TYPING_PAUSE_MS = 400;

const FAULTS: Record<Blame['fault'], string> = {
  silent: 'did not answer',
  missing: 'is not at this address',
  refused: 'refused a request',
  wrong: 'gave a wrong answer',
};

class StatusLine {
  readonly #field: ServerSetting;
  #target: string | undefined;
  #lookup = new AbortController();

  constructor(field: ServerSetting) {
    this.#field = field;
  }

  /** Asks the server again if the settings now name another. */
  follow(): void {
    const target = `${setting(this.#field)} ${setting('insecure')}`;
    if (target !== this.#target) this.#ask(this.#target === undefined ? 0 : TYPING_PAUSE_MS);
    this.#target = target;
  }

  showProbed({ field, url, backend, failure }: Probed): void {
    if (field !== this.#field || url !== setting(field)) return;
    if (!failure) this.#show('up', `Ready: ${backend} back end`);
    else if (failure.causes.blame) this.showBlame(failure.causes.blame);
    else this.#show('down', 'This address cannot be used');
  }

  /** A call ends at its first fault, which says nothing of the other servers. So they are asked. */
  showBlame({ urls, fault }: Blame): void {
    const who = urls.length > 1 ? 'This server or another' : 'This server';
    if (urls.includes(setting(this.#field))) this.#show('down', `${who} ${FAULTS[fault]}`);
    else this.#ask(0);
  }

  #ask(pauseMs: number): void {
    const isUsed = setting(this.#field) !== '';
    const signal = this.#show('unknown', isUsed ? 'Connecting…' : '');
    if (!isUsed) return;
    // It rejects only when newer news has ended it.
    const look = () => probe(setting, this.#field, signal).then((news) => this.showProbed(news));
    setTimeout(() => look().catch(() => {}), pauseMs);
  }

  /** Newer news ends the lookup that is under way. Returns the signal for the next. */
  #show(state: 'unknown' | 'up' | 'down', text: string): AbortSignal {
    const line = byId(`${this.#field}-status`);
    line.dataset.state = state;
    line.textContent = text;
    this.#lookup.abort();
    this.#lookup = new AbortController();
    return this.#lookup.signal;
  }
}

const lines = SERVER_SETTINGS.map((field) => new StatusLine(field));

export function watchServers(): void {
  for (const line of lines) onChange(() => line.follow());
}

/** Asks every server that the settings name, and shows what each one says. */
export function probeAll(settings: Settings, signal: AbortSignal): Promise<Probed[]> {
  const probes = usedServers(settings).map(async (field) => {
    const news = await probe(settings, field, signal);
    for (const line of lines) line.showProbed(news);
    return news;
  });
  return Promise.all(probes);
}

export function showBlame(blame: Blame): void {
  for (const line of lines) line.showBlame(blame);
}

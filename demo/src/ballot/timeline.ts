// What happened during one ballot, and when: the voter's steps, and every request of the client.

import type { SentRequest } from 'twinexp';
import { type Content, element } from '../ui/dom';
import { formatTime, plural } from '../ui/format';

export class Timeline {
  readonly #list: HTMLElement;
  readonly #start = performance.now();

  /** It takes the place of whatever the list held. */
  constructor(list: HTMLElement) {
    this.#list = list;
    list.replaceChildren();
  }

  add(kind: 'voter' | 'page' | 'request' | 'fault', ...content: Content[]): void {
    const moment = `${((performance.now() - this.#start) / 1000).toFixed(2)}\u00a0s`;
    const parts = [element('span', { class: 'moment' }, moment), element('span', {}, ...content)];
    this.#list.append(element('li', { 'data-kind': kind }, ...parts));
  }

  async addRequest(server: string, { method, url, bytesSent, status }: SentRequest): Promise<void> {
    const sentAt = performance.now();
    const line = element('code', {}, `${method} ${new URL(url).pathname}`);
    const outcome = element('small', {}, 'waiting…');
    const size = bytesSent > 0 && `, ${plural(bytesSent, 'byte')}`;
    this.add('request', `To ${server}: `, line, size, ' ', outcome);
    const code = await status;
    const time = formatTime(performance.now() - sentAt);
    outcome.textContent = `${code ? `HTTP ${code}` : 'no answer'} after ${time}`;
  }
}

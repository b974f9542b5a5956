// A button with its results. Every experiment shows progress, a result, a stale or incomplete result
// and a failure through this class, and in no other way.

import { asFailure, type Blame, type Failure } from './failure';
import { onRecovery, refreshServers, showBlame } from './servers/status';
import { clearInvalid, markInvalid } from './settings/fields';
import { onChange, type Settings, type Snapshot, takeSnapshot } from './settings/store';
import { byId, element, present } from './ui/dom';
import type { Result } from './ui/widgets';
import { inWorker } from './worker';
import type { InputOf, JobName, OutputOf } from './worker/jobs';

/** What a screen may use during one run. */
export interface Run {
  /** As they were at the start. The result turns stale when one that was read changes. */
  settings: Settings;
  link: string;
  /** Runs a job, and shows each output that it publishes. */
  compute<Name extends JobName>(
    name: Name,
    input: InputOf<Name>,
    show: (output: OutputOf<Name>) => Result,
  ): Promise<void>;
}

/** In pixels. A result's verdict comes first, and takes no more. */
const VERDICT_HEIGHT = 320;
const STALE = 'The settings have changed since this run. Run it again to bring it up to date.';

/** Two runs at once would spoil each other's timings, so a new one cancels the last. */
let current: AbortController | undefined;
const panels: Panel[] = [];

/** Runs `work` whenever #name-form is submitted, and shows its results in #name-output. */
export function setUpPanel(name: string, work: (run: Run) => Promise<void>): void {
  const form = byId<HTMLFormElement>(`${name}-form`);
  const panel = new Panel(form, byId(`${name}-output`));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    panel.run(work);
  });
  // The fields beside the button belong to the settings' form, so Enter would not start a run.
  form.addEventListener('keydown', ({ key, target }) => {
    if (key === 'Enter' && target instanceof HTMLInputElement) form.requestSubmit();
  });
  onChange(() => panel.markIfStale());
  onRecovery((url) => panel.noteRecovery(url));
  panels.push(panel);
}

class Panel {
  readonly #form: HTMLElement;
  readonly #output: HTMLElement;
  readonly #start: HTMLButtonElement;
  readonly #progress = element('progress', { 'aria-label': 'Progress' });
  readonly #cancel = element('button', { type: 'button' }, 'Cancel');
  readonly #activity = element('p', { class: 'note' });
  readonly #busy = element('div', { class: 'task', hidden: '' });
  readonly #status = element('p', { role: 'status' });
  readonly #alert = element('p', { role: 'alert' });
  readonly #stale = element('p', { class: 'notice', role: 'status' });
  readonly #incomplete = element('p', { class: 'notice' });
  #snapshot: Snapshot | undefined;
  #result: Result | undefined;
  /** The servers that the alert is about. */
  #blame: Blame | undefined;

  constructor(form: HTMLElement, output: HTMLElement) {
    this.#form = form;
    this.#output = output;
    this.#start = form.querySelector('button') as HTMLButtonElement;
    this.#busy.append(this.#progress, this.#cancel, this.#activity);
    this.#cancel.addEventListener('click', () => current?.abort());
    form.append(this.#busy, this.#status);
    output.before(this.#stale, this.#incomplete);
  }

  async run(work: (run: Run) => Promise<void>): Promise<void> {
    if (!this.#busy.hidden) return;
    current?.abort();
    const controller = new AbortController();
    current = controller;
    const snapshot = takeSnapshot();
    this.#reset(snapshot);
    this.#setBusy(true);
    try {
      await work(this.#toolsFor(snapshot, controller.signal));
      this.#say(this.#result?.summary ?? '', 'unseen');
    } catch (error) {
      if (controller.signal.aborted) this.#say('Cancelled.', 'note');
      else this.#fail(asFailure(error));
      if (this.#result)
        this.#incomplete.textContent = 'The run stopped early. This part had finished.';
    } finally {
      controller.abort();
      this.#setBusy(false);
    }
    if (this.#result && !this.#alert.isConnected) this.#reveal();
  }

  markIfStale(): void {
    const outdated = this.#snapshot?.isOutdated() ?? false;
    const stale = outdated && this.#result !== undefined;
    this.#output.classList.toggle('stale', stale);
    if (stale !== Boolean(this.#stale.textContent)) this.#stale.textContent = stale ? STALE : '';
    if (outdated) this.#alert.remove();
  }

  /** That a server is back takes nothing away from a lie that it told. */
  noteRecovery(url: string): void {
    const blame = this.#blame;
    if (!this.#alert.isConnected || blame?.fault === 'wrong' || !blame?.urls.includes(url)) return;
    this.#alert.remove();
    clearInvalid();
    this.#say('The server answers again. You can repeat the run.', 'note');
  }

  #toolsFor({ settings, link }: Snapshot, signal: AbortSignal): Run {
    return {
      settings,
      link,
      compute: (name, input, show) =>
        inWorker(name, input, {
          signal,
          report: (activity, share) => this.#report(activity, share),
          warn: (text) => this.#say(text, 'notice'),
          publish: (output) => this.#show(show(output)),
        }),
    };
  }

  #reset(snapshot: Snapshot): void {
    this.#snapshot = snapshot;
    // This run will show how things stand now, so no screen keeps an older failure.
    for (const panel of panels) panel.#alert.remove();
    clearInvalid();
    refreshServers();
    this.#incomplete.textContent = '';
    this.#show(undefined);
    this.#say('', 'note');
    this.#report('Starting…', 0);
  }

  #show(result: Result | undefined): void {
    this.#result = result;
    this.#output.replaceChildren(...present(result?.content ?? []));
    this.markIfStale();
  }

  /** On a phone the result starts below the fold, where it would seem that nothing had happened. */
  #reveal(): void {
    const { top } = this.#output.getBoundingClientRect();
    if (top > innerHeight - VERDICT_HEIGHT) this.#output.scrollIntoView();
  }

  #fail({ message, causes: { fields, blame } }: Failure): void {
    // Once a server has lied, nothing that it answered earlier is to be trusted either.
    if (blame?.fault === 'wrong') this.#show(undefined);
    if (blame) {
      // A run ends at its first fault, which says nothing of the other servers.
      refreshServers();
      showBlame(blame);
    }
    this.#blame = blame;
    if (fields && !this.#snapshot?.isOutdated()) markInvalid(fields, message);
    this.#say('', 'note');
    this.#alert.textContent = message;
    this.#form.append(this.#alert);
  }

  #report(activity: string, share: number): void {
    this.#activity.textContent = activity;
    this.#progress.value = share;
  }

  #say(text: string, style: 'note' | 'notice' | 'unseen'): void {
    this.#status.className = style;
    if (this.#status.textContent !== text) this.#status.textContent = text;
  }

  // aria-disabled, unlike disabled, lets the button keep the keyboard's focus.
  #setBusy(busy: boolean): void {
    if (document.activeElement === this.#cancel) this.#start.focus();
    this.#start.setAttribute('aria-disabled', `${busy}`);
    this.#busy.hidden = !busy;
  }
}

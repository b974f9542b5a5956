// Connects the voting page's markup to its life cycle, and shows what goes on behind it.

import type { Statistics } from 'twinexp';
import { asFailure, Failure } from '../failure';
import { explain } from '../servers/explain';
import { readServers } from '../servers/read';
import { connectionTo, type NamedServer, serverAt, serverName } from '../servers/servers';
import { refreshServers, showBlame } from '../servers/status';
import { markInvalid } from '../settings/fields';
import { SERVER_SETTINGS } from '../settings/names';
import { currentScreen, onSettled, setting } from '../settings/store';
import { byId } from '../ui/dom';
import { formatTime } from '../ui/format';
import { number, table } from '../ui/widgets';
import { deposit, depositedBallot, emptyBallotBox } from './ballot-box';
import type { Vote } from './prover';
import { sampleElection } from './sample';
import { Timeline } from './timeline';
import type { Ballot } from './types';
import { type Stage, Voting } from './voting';

const form = byId<HTMLFormElement>('ballot-form');
const choices = [...form.querySelectorAll('input')];

let voting: Voting | undefined;
let timeline: Timeline;
/** The settings that `voting` was made from. */
let connected: string | undefined;
/** When the voter sealed, and when the ballot was proved. */
const moments = { sealed: 0, proved: 0 };

export function setUpBallot(): void {
  form.addEventListener('change', () => {
    timeline.add('voter', 'You ticked an option.');
    voting?.tick(ticked());
  });
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    voting?.review();
  });
  byId('go-back').addEventListener('click', () => voting?.goBack());
  byId('seal').addEventListener('click', () => voting?.seal());
  for (const id of ['another-ballot', 'start-again']) {
    byId(id).addEventListener('click', () => {
      emptyBallotBox();
      refreshServers();
      form.reset();
      openBallot();
      focusStep();
    });
  }
  // The second click of a double click would land on whatever the first has put in its place.
  for (const type of ['mousedown', 'click'] as const) {
    byId('booth').addEventListener(type, ignoreSecondClick, { capture: true });
  }

  onSettled(() => {
    const settings = [...SERVER_SETTINGS, 'shares', 'insecure'] as const;
    const wanted = JSON.stringify(settings.map((name) => setting(name)));
    if (currentScreen() !== 'ballot' || wanted === connected) return;
    connected = wanted;
    voting?.close();
    voting = undefined;
    const sealed = depositedBallot();
    if (sealed) show({ name: 'sealed', ballot: sealed });
    else openBallot();
  });
}

function openBallot(): void {
  timeline = new Timeline(byId('timeline'));
  showFigure('draft', 'Drafting…', 'You can vote meanwhile.');
  showFigure('seal', 'Not sealed yet', '');
  byId('ballot-output').hidden = false;
  try {
    voting ??= connect();
    voting.open();
    // Other servers need another draft, but the voter's tick stays.
    voting.tick(ticked());
  } catch (error) {
    byId('ballot-output').hidden = true;
    show({ name: 'failed', error });
  }
}

function connect(): Voting {
  if (!isSecureContext) {
    throw new Failure(
      'The proofs need SHA-256, which browsers offer only over HTTPS or on localhost.',
    );
  }
  const servers = readServers(setting);
  const nameAt = (url: string) => serverName((serverAt(servers, url) as NamedServer).field);
  return new Voting({
    election: sampleElection(),
    options: choices.length,
    connection: {
      ...connectionTo(servers),
      onRequest: (request) => timeline.addRequest(nameAt(request.server), request),
    },
    onStage(stage) {
      record(stage);
      show(stage);
    },
    onComputed: (part, statistics) =>
      part === 'draft' ? recordDraft(statistics) : recordSeal(statistics),
    onServerFault(error) {
      const { message, causes } = explain(error, servers);
      timeline.add('fault', message);
      if (causes.blame) showBlame(causes.blame);
    },
  });
}

function show(stage: Stage): void {
  const hadFocus = byId('booth').contains(document.activeElement);
  for (const step of document.querySelectorAll<HTMLElement>('[data-stages]')) {
    step.hidden = !step.dataset.stages?.split(' ').includes(stage.name);
  }
  if (stage.name === 'sealing') form.reset();
  byId('chosen').textContent = choices.find(({ checked }) => checked)?.value ?? '';
  byId('ciphertexts').replaceChildren(stage.name === 'sealed' ? ciphertextsOf(stage.ballot) : '');
  byId('ballot-failure').textContent = '';
  if (stage.name === 'failed') {
    const { message, causes } = asFailure(stage.error);
    byId('ballot-failure').textContent = message;
    markInvalid(causes.fields ?? [], message);
  }
  if (hadFocus) focusStep();
}

function record(stage: Stage): void {
  switch (stage.name) {
    case 'choosing':
      timeline.add('voter', byId('timeline').firstChild ? 'You went back.' : 'The ballot opened.');
      break;
    case 'reviewing':
      timeline.add('voter', 'You went to the review.');
      break;
    case 'sealing':
      moments.sealed = performance.now();
      showFigure('seal', 'Sealing…', '');
      timeline.add('voter', 'You sealed the ballot.');
      break;
    case 'verifying':
      moments.proved = performance.now();
      byId('seal-time').textContent = formatTime(moments.proved - moments.sealed);
      timeline.add('page', 'The ballot is encrypted and proved.');
      break;
    case 'sealed':
      deposit(stage.ballot);
      byId('seal-detail').append(
        ` Verifying it took ${formatTime(performance.now() - moments.proved)} more.`,
      );
      timeline.add('page', 'Every proof holds.');
      break;
    case 'failed':
      timeline.add('fault', asFailure(stage.error).message);
      break;
  }
}

function recordDraft(statistics: Statistics): void {
  const { blindingMs, waitingMs, checkingMs } = statistics;
  const where = `Drafted ${whereOf(statistics)}.`;
  showFigure('draft', formatTime(blindingMs + waitingMs + checkingMs), where);
  timeline.add('page', where);
}

function recordSeal(statistics: Statistics): void {
  byId('seal-detail').textContent = `From your click to the proved ballot, ${whereOf(statistics)}.`;
}

function whereOf({ requests, fellBack }: Statistics): string {
  if (fellBack) return 'in the browser alone, since too few servers could be used';
  return requests > 0 ? 'with servers' : 'in the browser alone';
}

function showFigure(part: 'draft' | 'seal', time: string, detail: string): void {
  byId(`${part}-time`).textContent = time;
  byId(`${part}-detail`).textContent = detail;
}

function ciphertextsOf({ selections }: Ballot): HTMLElement {
  const rows = selections.map(({ alpha, beta }, i) => [
    choices[i]?.value,
    number(alpha),
    number(beta),
  ]);
  return table('Ciphertexts', ['Option', 'α', 'β'], rows);
}

function ticked(): Vote[] {
  return choices.map(({ checked }) => (checked ? 1 : 0));
}

/** The step itself takes the focus and not its button, so that a held Enter goes no further. */
function focusStep(): void {
  document.querySelector<HTMLElement>('[data-stages]:not([hidden])')?.focus();
}

function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('button, label')) return;
  event.preventDefault();
  event.stopPropagation();
}

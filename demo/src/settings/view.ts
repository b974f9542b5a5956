// Shows the current screen, with the settings that apply to it.

import { asFailure } from '../failure';
import { catchRate, isCompared, type Protocol } from '../protocol';
import { byId, type Content, element } from '../ui/dom';
import { formatPercent, shorten } from '../ui/format';
import { clearInvalid } from './fields';
import { readProtocol, usedServers } from './read';
import { bindToAddress, currentScreen, ignoredInLink, onChange, setting } from './store';

export function setUpSettings(): void {
  bindToAddress();
  byId('settings').addEventListener('submit', (event) => event.preventDefault());
  openDrawerWhereWide();
  onChange(clearInvalid);
  onChange(showScreen);
  onChange(showIgnored);
  showLive('check-strength', () => {
    const isBallot = conditions().selections;
    return describeStrength(readProtocol(setting, isBallot ? 'both' : undefined));
  });
}

/** Keeps an element filled with a description of the settings, or empty while they are invalid. */
export function showLive(id: string, describe: () => Content[]): void {
  onChange(() => {
    try {
      byId(id).replaceChildren(element('span', {}, ...describe()));
    } catch (error) {
      if (!asFailure(error).causes.fields) throw error;
      byId(id).replaceChildren();
    }
  });
}

/** An element of index.html is shown while one of the conditions in its `data-when` holds. */
function conditions(): Record<string, boolean> {
  const screen = currentScreen();
  const preset = screen === 'sweep' ? setting('preset') : undefined;
  const work = screen === 'measure' ? setting('work') : undefined;
  const servers = usedServers(setting);
  return {
    [screen]: true,
    powers: work === 'powers' || preset === 'settings',
    selections: work !== undefined && work !== 'powers',
    grid: preset === 'famodulus',
    custom: setting('group') === 'custom',
    challenges: setting('check') === 'challenges',
    'local-pair':
      setting('server1') !== '' &&
      /^http:\/\/127\.0\.0\.1:\d+$/.test(setting('server2')) &&
      setting('server4') === '',
    'fourth-server': servers.includes('server3') || servers.includes('server4'),
    shares: servers.length > 2 || setting('shares') !== '',
  };
}

function showScreen(): void {
  const holding = conditions();
  for (const node of document.querySelectorAll<HTMLElement>('[data-when]')) {
    node.hidden = !node.dataset.when?.split(' ').some((condition) => holding[condition]);
  }
  for (const tab of document.querySelectorAll<HTMLAnchorElement>('nav a')) {
    const current = tab.hash === `#${currentScreen()}`;
    tab.setAttribute('aria-current', current ? 'page' : 'false');
    if (current) document.title = `${tab.textContent} · twinexp`;
  }
}

function showIgnored(): void {
  const parts = ignoredInLink().map((part) => `“${shorten(part)}”`);
  byId('link-notice').textContent = parts.length
    ? `This page does not know ${parts.join(', ')} in the link, and has left that out.`
    : '';
}

/** On a phone the settings fold away under the button. Beside the results they stay open. */
function openDrawerWhereWide(): void {
  const wide = matchMedia('(min-width: 58rem)');
  const follow = () => {
    byId<HTMLDetailsElement>('settings-drawer').open = wide.matches;
  };
  wide.addEventListener('change', follow);
  follow();
}

function describeStrength(protocol: Protocol): Content[] {
  const { check } = protocol;
  if (check === 'none') return ['A wrong result goes unnoticed.'];
  if (isCompared(protocol)) {
    return [
      "With nothing secret, either check compares the servers' answers, and catches any one liar.",
    ];
  }
  if (check === 'verify') {
    return ['A wrong result passes with probability at most 2', element('sup', {}, '−64'), '.'];
  }
  const c = check.challenges;
  const rate = `${c}/${c + 1} (${formatPercent(catchRate(check))})`;
  return [`A cheat is caught with probability ${rate}, for ${c + 1} times the servers' work.`];
}
